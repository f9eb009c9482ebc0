import { compareText } from '../collections.js';
import { SomniError } from '../errors.js';
import { type Key, type Range, type Row, TABLE_LIMITS, type Table } from '../ports/table.js';
import { hashKey } from '../scope.js';
import { mergedReader } from './merged-reader.js';
import { deleteKeys } from './rows.js';

/** Part of the stored format: another number would hide existing pointers. */
const SHARDS = 4;
/** A filter that matches little ends the page here, with a cursor, so that no request reads a whole list. */
const MAX_EXAMINED = 5000;

export interface PageRequest {
  readonly limit: number;
  readonly cursor?: string;
}

export interface Page<Item> {
  readonly items: Item[];
  readonly next: string | null;
}

/** A pointer list is one sorted list, spread over partitions so that none takes all of a space's writes. */
export function pointerKey(list: string, sort: string, shardBy: string = sort): Key {
  return { partition: `${list}#${Number.parseInt(hashKey(shardBy).slice(0, 2), 16) % SHARDS}`, sort };
}

export function partitionsOf(list: string): string[] {
  return Array.from({ length: SHARDS }, (_, shard) => `${list}#${shard}`);
}

/** Reads several lists as one. */
export async function readPointers<Value>(table: Table, lists: readonly string[], range: Range): Promise<Row<Value>[]> {
  const partitions = lists.flatMap(partitionsOf);
  const pages = await Promise.all(partitions.map((partition) => table.query<Value>(partition, range)));
  const direction = range.descending ? -1 : 1;
  return pages
    .flat()
    .sort((a, b) => direction * compareText(a.sort, b.sort))
    .slice(0, range.limit);
}

/** Deletes the pointers of several lists, or those of them that share a prefix. */
export async function deletePointers(table: Table, lists: readonly string[], prefix?: string): Promise<void> {
  for (const partition of lists.flatMap(partitionsOf)) {
    for (let more = true; more; ) {
      const rows = await table.query(partition, { prefix, limit: TABLE_LIMITS.transactionWrites });
      await deleteKeys(table, rows);
      more = rows.length === TABLE_LIMITS.transactionWrites;
    }
  }
}

/** One page of matching pointers, last sort key first. */
export function pagePointers<Value>(
  table: Table,
  lists: readonly string[],
  request: PageRequest,
  matches: (value: Value) => boolean = () => true,
): Promise<Page<Value>> {
  return pageTargets<Value, Value>(table, lists, request, async (values) =>
    values.map((value) => (matches(value) ? value : undefined)),
  );
}

/** One page of what pointers lead to. `follow` gives one result a pointer, and nothing for those to leave out. */
export async function pageTargets<Value, Item>(
  table: Table,
  lists: readonly string[],
  { limit, cursor }: PageRequest,
  follow: (values: Value[]) => Promise<(Item | undefined)[]>,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let after = decodeCursor(cursor);
  const step = Math.max(limit + 1, 100);
  const readBelow = mergedReader<Value>(table, lists.flatMap(partitionsOf), step);
  for (let examined = 0; examined < MAX_EXAMINED; examined += step) {
    const rows = await readBelow(after);
    const targets = await follow(rows.map((row) => row.value));
    for (const [index, row] of rows.entries()) {
      const item = targets[index];
      if (item !== undefined) {
        if (items.length === limit) return { items, next: encodeCursor(after) };
        items.push(item);
      }
      after = row.sort;
    }
    if (rows.length < step) return { items, next: null };
  }
  return { items, next: encodeCursor(after) };
}

/** One page of a single partition's rows that share a prefix. */
export async function pageRows<Value>(
  table: Table,
  partition: string,
  range: Pick<Range, 'prefix' | 'descending'>,
  { limit, cursor }: PageRequest,
): Promise<Page<Value>> {
  const after = decodeCursor(cursor, range.prefix);
  const rows = await table.query<Value>(partition, { ...range, after, limit: limit + 1 });
  const items = rows.slice(0, limit).map((row) => row.value);
  return { items, next: rows.length > limit ? encodeCursor(rows[limit - 1]?.sort) : null };
}

function encodeCursor(sort = ''): string {
  return Buffer.from(`>${sort}`).toString('base64url');
}

function decodeCursor(cursor: string | undefined, prefix = ''): string | undefined {
  if (cursor === undefined) return undefined;
  const sort = /^>([ -~]{1,500})$/.exec(Buffer.from(cursor, 'base64url').toString())?.[1];
  if (sort?.startsWith(prefix)) return sort;
  throw new SomniError('invalid_request', 'cursor: must be the `next` of an earlier page of this list', 'cursor');
}
