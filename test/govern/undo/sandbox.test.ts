import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SqliteBlobs } from '../../../lib/adapters/local/sqlite-blobs.js';
import { SqliteIndex } from '../../../lib/adapters/local/sqlite-index.js';
import { SqliteTable } from '../../../lib/adapters/local/sqlite-table.js';
import { OverlayBlobs } from '../../../lib/memory/govern/undo/sandbox/overlay-blobs.js';
import { OverlayIndex } from '../../../lib/memory/govern/undo/sandbox/overlay-index.js';
import { OverlayTable } from '../../../lib/memory/govern/undo/sandbox/overlay-table.js';
import { SECOND } from '../../../lib/memory/ports/clock.js';
import { blobsContract } from '../../contracts/blobs.js';
import { documentOf, idsOf, MINE } from '../../contracts/search-index.js';
import { tableContract } from '../../contracts/table.js';
import { ManualClock } from '../../support/manual-clock.js';
import { tempDatabase } from '../../support/temp-database.js';

describe('OverlayTable', () => {
  tableContract(() => {
    const clock = new ManualClock();
    const table = new OverlayTable(new SqliteTable(tempDatabase(), clock), clock);
    return { table, clock, passSeconds: (seconds) => clock.advance(seconds * SECOND) };
  });

  test('reads as the table would after the same writes, and leaves it alone', async () => {
    const clock = new ManualClock();
    const base = new SqliteTable(tempDatabase(), clock);
    const sort = fc.stringMatching(/^[ab][a-c]$/);
    const writes = fc.array(fc.record({ sort, value: fc.option(fc.nat()) }), { maxLength: 8 });
    const range = fc.record(
      { prefix: fc.constantFrom('a', 'b'), after: sort, descending: fc.boolean(), limit: fc.nat(7) },
      { requiredKeys: ['limit'] },
    );
    const apply = async (table, partition, some) => {
      for (const { sort, value } of some)
        await table.transact([value === null ? { delete: { partition, sort } } : { put: { partition, sort }, value }]);
    };
    const read = async (table, partition, asked) =>
      (await table.query(partition, asked)).map(({ sort, value }) => [sort, value]);
    let run = 0;
    const property = fc.asyncProperty(writes, writes, range, async (below, above, asked) => {
      const [shared, plain] = [`shared${++run}`, `plain${run}`];
      const overlay = new OverlayTable(base, clock);
      await apply(base, shared, below);
      const untouched = await read(base, shared, asked);
      await apply(overlay, shared, above);
      await apply(base, plain, [...below, ...above]);
      expect(await read(overlay, shared, asked)).toEqual(await read(base, plain, asked));
      expect(await read(base, shared, asked)).toEqual(untouched);
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
  });
});

describe('OverlayBlobs', () => {
  blobsContract(() => ({ blobs: new OverlayBlobs(new SqliteBlobs(tempDatabase())) }));

  test('hides what it deletes, and leaves it in the store', async () => {
    const base = new SqliteBlobs(tempDatabase());
    const names = ['a/1', 'b/1', 'c/1'];
    const held = (blobs) => Promise.all(names.map(async (name) => (await blobs.get(name)) !== undefined));
    for (const name of names) await base.put(name, Uint8Array.of(1));
    const overlay = new OverlayBlobs(base);
    await overlay.delete('a/1');
    await overlay.purge('b/');
    expect([await held(overlay), await held(base)]).toEqual([
      [false, false, true],
      [true, true, true],
    ]);
  });
});

test('OverlayIndex finds what the index would after the same writes, and leaves it alone', async () => {
  const [base, plain] = [new SqliteIndex(tempDatabase()), new SqliteIndex(tempDatabase())];
  const at = (degrees) => ({ model: 'm', vector: Float32Array.of(Math.cos(degrees / 57), Math.sin(degrees / 57)) });
  const write = async (index, version, documents) => {
    await index.put(
      documents.map(([id, terms, _, more]) => documentOf(id, { version, terms, text: `${terms}`, ...more })),
    );
    await index.putVectors(documents.map(([id, terms, degrees]) => ({ id, text: `${terms}`, ...at(degrees) })));
  };
  const search = async (index) => [
    await index.byTerms(MINE, ['jar', 'lid', 'tin'], 2),
    await index.readByTerms(MINE, ['jar', 'lid', 'tin'], 2),
    idsOf(await index.byVector(MINE, at(0), 3)),
  ];
  for (const index of [base, plain])
    await write(index, 1, [
      ['a', ['jar', 'lid'], 0],
      ['b', ['jar'], 20],
      ['c', ['lid'], 40],
      ['d', ['jar', 'tin'], 60],
    ]);
  const untouched = await search(base);

  const overlay = new OverlayIndex(base, 'home');
  for (const index of [overlay, plain]) {
    await index.remove([{ id: 'a', version: 2 }]);
    await write(index, 2, [
      ['b', ['cork'], 80],
      ['e', ['jar', 'lid', 'tin'], 50],
      ['f', ['tin'], 10, { audience: 'theirs' }],
    ]);
  }
  expect(await search(overlay)).toEqual([
    { ids: ['e', 'd'], frequencies: [2, 2, 2], documents: 4 },
    { found: [expect.objectContaining({ id: 'e' }), expect.objectContaining({ id: 'd' })], total: 3 },
    ['c', 'e', 'd'],
  ]);
  expect(await search(plain)).toEqual(await search(overlay));
  expect(await search(base)).toEqual(untouched);
});
