import { LRUCache } from 'lru-cache';
import { unique } from '../../collections.js';
import { loggable } from '../../errors.js';
import type { Memory } from '../../memory.js';
import { notePartition } from '../../notes/note-store.js';
import { DAY } from '../../ports/clock.js';
import type { Key, Table } from '../../ports/table.js';
import { writeInSteps } from '../../storage/rows.js';

const REMEMBERED_NOTES = 50_000;

/** For each table, the day on which this process last saw to each note. */
const seenTo = new WeakMap<Table, LRUCache<string, number>>();

function digestedKey(tenant: string, id: string): Key {
  return { partition: notePartition(tenant, id), sort: 'digested' };
}

/** When each note was last on a digest that was read, to the day; 0 if never. */
export async function lastDigested({ table }: Memory, tenant: string, ids: readonly string[]): Promise<number[]> {
  return (await table.get<number>(ids.map((id) => digestedKey(tenant, id)))).map((row) => row?.value ?? 0);
}

/** A note on a digest is in use, although it is not offered. This writes once a day for each, and never throws. */
export async function keepDigested(memory: Memory, tenant: string, ids: readonly string[]): Promise<void> {
  const now = memory.clock.now();
  const today = Math.floor(now / DAY);
  const seen = seenTo.get(memory.table) ?? new LRUCache<string, number>({ max: REMEMBERED_NOTES });
  seenTo.set(memory.table, seen);
  const keys = unique(ids)
    .map((id) => digestedKey(tenant, id))
    .filter((key) => seen.get(key.partition) !== today);
  if (keys.length === 0) return;
  try {
    const rows = await memory.table.get<number>(keys);
    const stale = keys.filter((_, n) => (rows[n]?.value ?? 0) < today * DAY);
    await writeInSteps(
      memory.table,
      stale.map((put) => ({ put, value: now })),
    );
    for (const { partition } of keys) seen.set(partition, today);
  } catch (error) {
    memory.logger.warn("Could not record the use of a digest's notes.", { cause: loggable(error) });
  }
}
