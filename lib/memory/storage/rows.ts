import { chunks, uniqueBy } from '../collections.js';
import { type Key, keyOf, type Row, TABLE_LIMITS, type Table, type Write } from '../ports/table.js';
import { retryOnConflict } from './retry.js';

export async function getRow<Value>(table: Table, key: Key): Promise<Row<Value> | undefined> {
  const [row] = await table.get<Value>([key]);
  return row;
}

/** When several callers race to create a row, all get the winner's value. */
export function getOrCreate<Value>(
  table: Table,
  key: Key,
  create: () => Value,
  alongside: readonly Write[] = [],
): Promise<Value> {
  return retryOnConflict(async () => {
    const row = await getRow<Value>(table, key);
    if (row) return row.value;
    const value = create();
    await table.transact([{ put: key, value, expect: null }, ...alongside]);
    return value;
  });
}

/** A partition's rows, or those of them that share a prefix, a page at a time. No page is empty. */
export async function* pagesOf<Value>(
  table: Table,
  partition: string,
  prefix?: string,
  limit = 100,
): AsyncGenerator<Row<Value>[]> {
  for (let after: string | undefined; ; ) {
    const rows = await table.query<Value>(partition, { prefix, after, limit });
    if (rows.length > 0) yield rows;
    if (rows.length < limit) return;
    after = rows.at(-1)?.sort;
  }
}

export async function queryAll<Value>(table: Table, partition: string, prefix?: string): Promise<Row<Value>[]> {
  const rows: Row<Value>[] = [];
  for await (const page of pagesOf<Value>(table, partition, prefix, 1000)) rows.push(...page);
  return rows;
}

/** For any number of small writes that are safe to repeat, and need not land together. */
export async function writeInSteps(table: Table, writes: readonly Write[]): Promise<void> {
  for (const step of chunks(writes, TABLE_LIMITS.transactionWrites)) await table.transact(step);
}

/** A transaction may touch a row only once. */
export function firstOfEachKey(writes: readonly Write[]): Write[] {
  return uniqueBy(writes, (write) => nameOfKey(keyOf(write)));
}

export function nameOfKey({ partition, sort }: Key): string {
  return `${partition}\n${sort}`;
}

export function deleteWrite({ partition, sort }: Key): Write {
  return { delete: { partition, sort } };
}

export function deleteKeys(table: Table, keys: readonly Key[]): Promise<void> {
  return writeInSteps(table, keys.map(deleteWrite));
}

/** Deletes a partition's rows, or those of them that match, a page at a time. */
export async function deletePartition<Value>(
  table: Table,
  partition: string,
  matches: (row: Row<Value>) => boolean = () => true,
): Promise<void> {
  for await (const page of pagesOf<Value>(table, partition)) await deleteKeys(table, page.filter(matches));
}

/** A count as a sort key. */
export function sortable(count: number): string {
  return String(count).padStart(10, '0');
}
