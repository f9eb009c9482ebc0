import { uniqueBy } from '../collections.js';
import type { Key, Range, Row, Stamp, Table, Write } from '../ports/table.js';
import { nameOfKey } from './rows.js';

/** A way into a table for one short task. It reads each key once, so a read can go with an earlier round trip. */
export class ReadAhead implements Table {
  private readonly rows = new Map<string, Promise<Row<unknown> | undefined>>();

  constructor(private readonly table: Table) {}

  /** Neither waits nor throws: a failure is met by whoever gets the key. */
  expect(keys: readonly Key[]): void {
    void Promise.allSettled([this.get(keys)]);
  }

  get<Value>(keys: readonly Key[]): Promise<(Row<Value> | undefined)[]> {
    const unread = uniqueBy(keys, nameOfKey).filter((key) => !this.rows.has(nameOfKey(key)));
    const reading = this.table.get(unread);
    for (const [n, key] of unread.entries()) {
      this.rows.set(
        nameOfKey(key),
        reading.then((rows) => rows[n]),
      );
    }
    return Promise.all(keys.map((key) => this.rows.get(nameOfKey(key)) as Promise<Row<Value> | undefined>));
  }

  query<Value>(partition: string, range: Range): Promise<Row<Value>[]> {
    return this.table.query(partition, range);
  }

  transact(writes: readonly Write[]): Promise<Stamp> {
    return this.table.transact(writes);
  }
}
