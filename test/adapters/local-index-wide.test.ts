import { describe, expect, it } from 'vitest';
import { SqliteIndex } from '../../lib/adapters/local/sqlite-index.js';
import type { SearchDocument } from '../../lib/memory/ports/search-index.js';
import { documentOf } from '../contracts/search-index.js';
import { tempDatabase } from '../support/temp-database.js';

const USERS = 40;
/** Some are the start or the end of another, or look like the number of a shelf. */
const WORDS = ['red', 'reddish', 'bored', '1wred', 'a b', 'Red', '赤', '.*'];

function documentAt(n: number): SearchDocument {
  return documentOf(`d${n}`, {
    audience: `user ${n % USERS}`,
    kind: n % 11 === 0 ? 'episode' : 'fact',
    terms: WORDS.filter((_, place) => n % (place + 2) === 0),
    tags: [...(n % 3 === 0 ? ['red'] : []), ...(n % 4 === 0 ? ['urgent'] : [])],
  });
}

describe("a search over many users' shelves", () => {
  // With this many rows in the file, a few words are looked up shelf by shelf, and many are found by a scan in two reads.
  const strangers = 1950;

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
});
