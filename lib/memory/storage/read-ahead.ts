import { uniqueBy } from '../collections.js';
import type { Key, Range, Row, Stamp, Table, Write } from '../ports/table.js';

/** A way into a table for one short task. It reads each key once, so a read can go with an earlier round trip. */
export class ReadAhead implements Table {
  private readonly rows = new Map<string, Promise<Row<unknown> | undefined>>();

  constructor(private readonly table: Table) {}

  /** Neither waits nor throws: a failure is met by whoever gets the key. */
  expect(keys: readonly Key[]): void {
    void Promise.allSettled([this.get(keys)]);
  }

  get<Value>(keys: readonly Key[]): Promise<(Row<Value> | undefined)[]> {
    const unread = uniqueBy(keys, nameOf).filter((key) => !this.rows.has(nameOf(key)));
    const reading = this.table.get(unread);
    for (const [n, key] of unread.entries()) {
      this.rows.set(
        nameOf(key),
        reading.then((rows) => rows[n]),
      );
    }
    return Promise.all(keys.map((key) => this.rows.get(nameOf(key)) as Promise<Row<Value> | undefined>));
  }

  query<Value>(partition: string, range: Range): Promise<Row<Value>[]> {
    return this.table.query(partition, range);
  }

  transact(writes: readonly Write[]): Promise<Stamp> {
    return this.table.transact(writes);
  }
}

function nameOf({ partition, sort }: Key): string {
  return `${partition} ${sort}`;
}
