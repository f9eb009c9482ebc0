import { expect, it } from 'vitest';
import { SqliteTable } from '../../lib/adapters/local/sqlite-table.js';
import type { Table } from '../../lib/memory/ports/table.js';
import { pagePointers, pointerKey } from '../../lib/memory/storage/pointer-list.js';
import { sortable, writeInSteps } from '../../lib/memory/storage/rows.js';
import { tempDatabase } from '../support/temp-database.js';

const LISTS = ['common', 'recent', 'rare', 'empty'];

it('finds the rare matches of uneven lists in order, and reads no pointer twice for a page', async () => {
  const table = new SqliteTable(tempDatabase(), { now: Date.now });
  const numbers = Array.from({ length: 3000 }, (_, n) => n);
  const listOf = (n: number): string => (n % 97 === 0 ? 'rare' : n > 2200 ? 'recent' : 'common');
  await writeInSteps(
    table,
    numbers.map((n) => ({ put: pointerKey(listOf(n), sortable(n)), value: n })),
  );
  let read: string[] = [];
  const counting: Table = {
    get: (keys) => table.get(keys),
    transact: (writes) => table.transact(writes),
    query: async (partition, range) => {
      const rows = await table.query<never>(partition, range);
      read.push(...rows.map(({ sort }) => sort));
      return rows;
    },
  };

  for (const every of [1, 13, 194]) {
    const isWanted = (n: number): boolean => n % every === 0;
    const found: number[] = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      read = [];
      const page = await pagePointers(counting, LISTS, { limit: 150, cursor }, isWanted);
      expect(new Set(read).size).toBe(read.length);
      found.push(...page.items);
      cursor = page.next;
    }
    expect(found).toEqual(numbers.filter(isWanted).toReversed());
  }
});
