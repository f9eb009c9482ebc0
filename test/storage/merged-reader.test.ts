import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SqliteTable } from '../../lib/adapters/local/sqlite-table.js';
import type { Range } from '../../lib/memory/ports/table.js';
import { mergedReader } from '../../lib/memory/storage/merged-reader.js';
import { sortable } from '../../lib/memory/storage/rows.js';
import { tempDatabase } from '../support/temp-database.js';

const PARTITIONS = ['p0', 'p1', 'p2', 'p3'];

class CountingTable extends SqliteTable {
  queries = 0;

  override query<Value>(partition: string, range: Range) {
    this.queries++;
    return super.query<Value>(partition, range);
  }
}

/** Row n goes into the nth partition named. */
async function tableOf(homes: readonly string[]): Promise<CountingTable> {
  const table = new CountingTable(tempDatabase(':memory:'), { now: () => 0 });
  await table.transact(homes.map((partition, n) => ({ put: { partition, sort: sortable(n) }, value: n })));
  return table;
}

it('gives full steps in order, however the rows are spread', async () => {
  const runs = fc.array(fc.tuple(fc.constantFrom(...PARTITIONS), fc.integer({ min: 1, max: 9 })), { maxLength: 10 });
  const inOrder = fc.asyncProperty(runs, fc.integer({ min: 1, max: 8 }), async (spread, step) => {
    const homes = spread.flatMap(([partition, length]) => Array.from({ length }, () => partition));
    const read = mergedReader<number>(await tableOf(homes), PARTITIONS, step);
    const all = [...homes.keys()].reverse();
    for (let done = 0; done <= all.length; done += step) {
      const rows = await read(done === 0 ? undefined : sortable(all.length - done));
      expect(rows.map(({ value }) => value)).toEqual(all.slice(done, done + step));
    }
  });
  await fc.assert(inOrder, { seed: 1, numRuns: 50 });
});

it('asks for nothing while what it has read covers the step', async () => {
  const table = await tableOf(Array.from({ length: 25 }, () => PARTITIONS).flat());
  const read = mergedReader<number>(table, PARTITIONS, 10);
  const first = await read(undefined);
  expect(await read(first.at(-1)?.sort)).toHaveLength(10);
  expect(table.queries).toBe(PARTITIONS.length);
});
