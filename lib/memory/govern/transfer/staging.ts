import { uniqueBy } from '../../collections.js';
import { type Key, type Row, TABLE_LIMITS, type Table, type Write } from '../../ports/table.js';
import { checkWrites } from '../../ports/table-limits.js';
import { firstOfEachKey, nameOfKey } from '../../storage/rows.js';

/** Reads and writes the rows of many records in few calls. What is staged reads as if it were written. */
export class Staging {
  private readonly values = new Map<string, unknown>();
  private readonly transactions: { writes: Write[]; bytes: number }[] = [];

  constructor(private readonly table: Table) {}

  async load(keys: readonly Key[]): Promise<void> {
    const unread = uniqueBy(keys, nameOfKey).filter((key) => !this.values.has(nameOfKey(key)));
    const rows: (Row<unknown> | undefined)[] = unread.length > 0 ? await this.table.get(unread) : [];
    for (const [n, key] of unread.entries()) this.values.set(nameOfKey(key), rows[n]?.value);
  }

  /** For a key that was loaded. */
  get<Value>(key: Key): Value | undefined {
    return this.values.get(nameOfKey(key)) as Value | undefined;
  }

  /** They land together. @throws RangeError when they could not be stored */
  add(writes: readonly Write[]): void {
    const bytes = checkWrites(writes).reduce(
      (sum, write) => sum + nameOfKey(write.key).length + (write.action === 'put' ? Buffer.byteLength(write.json) : 0),
      0,
    );
    const last = this.transactions.at(-1);
    const hasRoom =
      last &&
      last.writes.length + writes.length <= TABLE_LIMITS.transactionWrites &&
      last.bytes + bytes <= TABLE_LIMITS.transactionBytes;
    if (hasRoom) {
      last.writes.push(...writes);
      last.bytes += bytes;
    } else this.transactions.push({ writes: [...writes], bytes });
    for (const write of writes) if ('put' in write) this.values.set(nameOfKey(write.put), write.value);
  }

  async commit(): Promise<void> {
    // Several notes can rewrite one edition row.
    for (const { writes } of this.transactions.splice(0)) {
      await this.table.transact(firstOfEachKey(writes));
    }
  }
}
