import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadNearestSearch, searchByLoop } from '../../lib/adapters/local/nearest-search.js';
import { SqliteIndex } from '../../lib/adapters/local/sqlite-index.js';
import type { Embedding } from '../../lib/memory/ports/search-index.js';
import { documentOf, idsOf, MINE, searchIndexContract } from '../contracts/search-index.js';
import { optional } from '../services/optional.js';
import { tempDatabase, tempDatabasePath } from '../support/temp-database.js';

const usearch = await optional('usearch', () => import('usearch').then(() => true));
const probe: Embedding = { model: 'model', vector: Float32Array.of(1, 0) };

type State = Map<string, { text: string; embedded: boolean }>;

/** Makes one change to the index, and the same to the map. Any action but these two is a new text. */
async function apply(index: SqliteIndex, state: State, id: string, version: number, action: string): Promise<void> {
  const before = state.get(id);
  if (action === 'remove') {
    await index.remove([{ id, version }]);
    state.delete(id);
  } else if (action === 'embed') {
    await index.putVectors([{ id, text: before?.text ?? '', ...probe }]);
    if (before) before.embedded = true;
  } else {
    await index.put([documentOf(id, { version, text: action, terms: [action] })]);
    state.set(id, { text: action, embedded: before?.text === action && before.embedded });
  }
}

describe('SqliteIndex', () => {
  searchIndexContract(() => ({ index: new SqliteIndex(tempDatabase()), dimensions: 8, settle: () => undefined }));

  it('agrees with a plain map when two connections write in turn', async () => {
    const step = fc.record({
      writer: fc.nat(1),
      id: fc.constantFrom('a', 'b', 'c', 'd'),
      action: fc.constantFrom('red', 'blue', 'embed', 'remove'),
    });
    const agrees = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 30 }), async (steps) => {
      const path = tempDatabasePath();
      const indexes = [new SqliteIndex(tempDatabase(path)), new SqliteIndex(tempDatabase(path))];
      const state: State = new Map();
      for (const [version, { writer, id, action }] of steps.entries()) {
        const [index, other] = (writer ? indexes : indexes.toReversed()) as [SqliteIndex, SqliteIndex];
        await apply(index, state, id, version, action);
        const ids = [...state.keys()].toSorted();
        // Each keeps what it has read, so each must learn of the other's writes and of its own.
        for (const reader of [other, index]) {
          const red = await reader.byTerms(MINE, ['red'], 9);
          expect(red.documents).toBe(state.size);
          expect(red.ids.toSorted()).toEqual(ids.filter((each) => state.get(each)?.text === 'red'));
          expect(idsOf(await reader.byVector(MINE, probe, 9)).toSorted()).toEqual(
            ids.filter((each) => state.get(each)?.embedded),
          );
          const read = await reader.get(MINE, ['a', 'b', 'c', 'd']);
          expect(read.map(({ document }) => document.text)).toEqual(ids.map((each) => state.get(each)?.text));
        }
      }
    });
    await fc.assert(agrees, { seed: 1, numRuns: 10 });
  });

  it('loads more vectors than one read brings', async () => {
    const index = new SqliteIndex(tempDatabase());
    const documents = Array.from({ length: 2500 }, (_, n) => documentOf(`d${n}`));
    await index.put(documents);
    const vectorOf = (id: string): Float32Array => (id === 'd2499' ? probe.vector : Float32Array.of(0, 1));
    await index.putVectors(documents.map(({ id, text }) => ({ id, text, model: probe.model, vector: vectorOf(id) })));
    expect(idsOf(await index.byVector(MINE, probe, 1))).toEqual(['d2499']);
  });

  it('leaves no trace of a removed document in the file', async () => {
    const path = tempDatabasePath();
    const database = tempDatabase(path);
    const index = new SqliteIndex(database);
    const fileHolds = (text: string): boolean => {
      database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      return readFileSync(path).includes(text);
    };
    await index.put([documentOf('a', { text: 'zanzibar', terms: ['zanzibar'] }), documentOf('b')]);
    expect(fileHolds('zanzibar')).toBe(true);
    await index.remove([{ id: 'a', version: 2 }]);
    expect(fileHolds('zanzibar')).toBe(false);
    expect(database.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
    expect(() => database.exec("INSERT INTO search_words (search_words) VALUES ('integrity-check')")).not.toThrow();
  });
});

it.skipIf(!usearch)('finds the same distances with usearch and without', async () => {
  const search = await loadNearestSearch();
  expect(search).not.toBe(searchByLoop);
  const vector = fc.int8Array({ minLength: 16, maxLength: 16, min: -127 }).filter((values) => values.some(Boolean));
  const same = fc.property(fc.array(vector, { minLength: 3 }), vector, (vectors, query) => {
    const all = Int8Array.from(vectors.flatMap((each) => [...each]));
    const expected = Array.from(searchByLoop(all, query, 3).distances, (distance) => expect.closeTo(distance, 2));
    expect(Array.from(search(all, query, 3).distances)).toEqual(expected);
  });
  fc.assert(same, { seed: 1 });
});
