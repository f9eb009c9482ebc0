import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bestRows } from '../../lib/adapters/local/best-rows.js';
import { SqliteIndex } from '../../lib/adapters/local/sqlite-index.js';
import type { SearchDocument } from '../../lib/memory/ports/search-index.js';
import { documentOf, MINE } from '../contracts/search-index.js';
import { tempDatabase, tempDatabasePath } from '../support/temp-database.js';

const USERS = 40;
/** Some are the start or the end of another, or look like the number of a shelf. */
const WORDS = ['red', 'reddish', 'bored', '1wred', 'a b', 'Red', '赤', '.*', 'red__1', 'red_'];

function documentAt(n: number): SearchDocument {
  return documentOf(`d${n}`, {
    audience: `user ${n % USERS}`,
    kind: n % 11 === 0 ? 'episode' : 'fact',
    terms: WORDS.filter((_, place) => n % (place + 2) === 0),
    tags: [...(n % 3 === 0 ? ['red'] : []), ...(n % 4 === 0 ? ['urgent'] : [])],
  });
}

describe("a search over many users' shelves", () => {
  const strangers = 50;

  it('finds and counts what a plain filter does', async () => {
    const index = new SqliteIndex(tempDatabase());
    const all = Array.from({ length: 200 }, (_, n) => documentAt(n));
    await index.put(
      Array.from({ length: strangers }, (_, n) => documentOf(`s${n}`, { space: 'away', terms: ['red'] })),
    );
    await index.put(all);
    await index.remove([{ id: 'd12', version: 2 }]);

    for (const tags of [[], ['red'], ['red', 'urgent'], ['absent']]) {
      const held = all.filter(
        (each) => each.id !== 'd12' && each.kind === 'fact' && tags.every((tag) => each.tags.includes(tag)),
      );
      for (const terms of [...WORDS.map((word) => [word]), [...WORDS, 'red', 'absent'], []]) {
        const found = await index.byTerms({ within: { space: 'home' }, kinds: ['fact'], tags }, terms, all.length);
        expect({ ...found, ids: found.ids.toSorted() }).toEqual({
          ids: held.flatMap((each) => (terms.some((term) => each.terms.includes(term)) ? each.id : [])).toSorted(),
          frequencies: terms.map((term) => held.filter((each) => each.terms.includes(term)).length),
          documents: held.length,
        });
      }
    }
  });

  it('keeps the shelf of a word that is too long for a token', async () => {
    const index = new SqliteIndex(tempDatabase());
    const terms = ['赤'.repeat(7000)];
    await index.put([documentOf('a', { terms }), documentOf('b', { terms, audience: 'theirs' })]);
    expect((await index.byTerms(MINE, terms, 9)).ids).toEqual(['a']);
    expect((await index.byTerms({ within: { space: 'home' } }, terms, 9)).ids).toEqual(['b', 'a']);
  });

  it('sees each write, also one that is not awaited or that another connection made', async () => {
    const path = tempDatabasePath();
    const [index, other] = [new SqliteIndex(tempDatabase(path)), new SqliteIndex(tempDatabase(path))];
    const search = async (): Promise<string[]> => (await index.byTerms({ within: { space: 'home' } }, ['word'], 9)).ids;
    await index.put([documentOf('a')]);
    const [first, , second, , third] = await Promise.all([
      search(),
      index.put([documentOf('b')]),
      search(),
      index.remove([{ id: 'a', version: 2 }]),
      search(),
    ]);
    await other.put([documentOf('c')]);
    expect([first, second, third, await search()]).toEqual([['a'], ['b', 'a'], ['b'], ['c', 'b']]);
  });
});

it('picks the best rows as a full sort does', () => {
  const lists = fc.array(fc.uniqueArray(fc.integer({ min: 1, max: 60 }), { maxLength: 60, size: 'max' }), {
    maxLength: 5,
  });
  const agrees = fc.property(lists, fc.nat(30), (all, limit) => {
    const scoreOf = (row: number): number =>
      all.reduce((sum, list) => sum + (list.includes(row) ? Math.log(1 + 60 / list.length) : 0), 0);
    const sorted = [...new Set(all.flat())].sort((a, b) => scoreOf(b) - scoreOf(a) || b - a);
    expect(bestRows(all, 60, limit)).toEqual(sorted.slice(0, limit));
  });
  fc.assert(agrees, { seed: 1 });
});
