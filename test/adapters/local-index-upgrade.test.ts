import { describe, expect, it } from 'vitest';
import type { Database } from '../../lib/adapters/local/database.js';
import { SqliteIndex } from '../../lib/adapters/local/sqlite-index.js';
import type { Embedding, SearchFilter } from '../../lib/memory/ports/search-index.js';
import { documentOf, idsOf, MINE } from '../contracts/search-index.js';
import { tempDatabase, tempDatabasePath } from '../support/temp-database.js';

const HOME: SearchFilter = { within: { space: 'home' } };
const probe: Embedding = { model: 'model', vector: Float32Array.of(1, 0) };
/** The documents' and the vectors' tables were the same in format 1. */
const TO_FORMAT_1 = `
  ALTER TABLE search_shelves RENAME TO racked;
  CREATE TABLE search_shelves (
    shelf INTEGER PRIMARY KEY, audience TEXT NOT NULL, space TEXT NOT NULL, kind TEXT NOT NULL, size INTEGER NOT NULL,
    UNIQUE (audience, space, kind)
  );
  CREATE INDEX search_shelves_by_space ON search_shelves (space);
  INSERT INTO search_shelves SELECT shelf, audience, space, kind, size FROM racked;
  DROP TABLE racked;
  DROP TABLE search_words;
  CREATE VIRTUAL TABLE search_words USING fts5 (tokens, tokenize = "ascii tokenchars '_'");
  INSERT INTO search_words (rowid, tokens) SELECT row, (
    SELECT group_concat(shelf || word, ' ') FROM (
      SELECT 'w' || value AS word FROM json_each(stored.json, '$.terms')
      UNION SELECT 't' || value FROM json_each(stored.json, '$.tags')
    )
  ) FROM search_documents AS stored WHERE shelf IS NOT NULL;
  PRAGMA user_version = 1`;

function answersOf(index: SqliteIndex): Promise<unknown[]> {
  const filters = [
    MINE,
    HOME,
    { ...HOME, kinds: ['episode'] },
    { ...HOME, tags: ['urgent'] },
    { within: { space: 'away' } },
  ];
  return Promise.all(
    filters.flatMap((filter) => [index.byTerms(filter, ['word', 'w3'], 5000), index.byVector(filter, probe, 9)]),
  );
}

async function olderFile(count: number): Promise<{ path: string; older: Database; answers: unknown[] }> {
  const path = tempDatabasePath();
  const older = tempDatabase(path);
  const index = new SqliteIndex(older);
  const documents = Array.from({ length: count }, (_, n) =>
    documentOf(`d${n}`, {
      ...(n % 3 > 0 && { audience: `user ${n % 7}` }),
      ...(n % 10 === 9 && { audience: 'stranger', space: 'away' }),
      kind: n % 4 === 0 ? 'episode' : 'fact',
      terms: ['word', `w${n % 5}`],
      tags: n % 2 === 0 ? ['urgent'] : [],
    }),
  );
  await index.put(documents);
  await index.putVectors([{ id: 'd3', text: 'text of d3', ...probe }]);
  await index.remove([{ id: 'd6', version: 2 }]);
  const answers = await answersOf(index);
  older.exec(TO_FORMAT_1);
  return { path, older, answers };
}

describe('an index of format 1', () => {
  it('answers as before once it is opened, with more documents than one read brings', async () => {
    const { path, answers } = await olderFile(2100);
    const database = tempDatabase(path);
    const index = new SqliteIndex(database);

    expect(await answersOf(index)).toEqual(answers);
    expect(await index.byTerms(HOME, ['word'], 1)).toEqual({ ids: ['d2098'], frequencies: [1889], documents: 1889 });
    expect(idsOf(await index.byVector(MINE, probe, 9))).toEqual(['d3']);
    expect(database.get('PRAGMA user_version')).toEqual({ user_version: 2 });
    expect(database.get("SELECT v FROM search_words_config WHERE k = 'secure-delete'")).toEqual({ v: 1 });
  });

  it('takes writes afterwards, but none from an older process that is still running', async () => {
    const { path, older } = await olderFile(12);
    const index = new SqliteIndex(tempDatabase(path));
    await index.put([documentOf('new', { audience: 'newcomer', terms: ['w3'] }), documentOf('d6', { terms: ['w3'] })]);
    await index.remove([{ id: 'd3', version: 2 }]);

    expect((await index.byTerms(HOME, ['w3'], 9)).ids).toEqual(['new', 'd8']);
    const enter = `
      INSERT INTO search_shelves (audience, space, kind, size) VALUES ('mine', 'home', 'fact', 1)
      ON CONFLICT DO UPDATE SET size = size + 1`;
    expect(() => older.run(enter)).toThrow('NOT NULL');
  });

  it('is left whole by an upgrade that fails, and the next one succeeds', async () => {
    const { path, older, answers } = await olderFile(12);
    older.exec("UPDATE search_documents SET json = '!' || json WHERE id = 'd11'");
    expect(() => new SqliteIndex(tempDatabase(path))).toThrow(SyntaxError);
    expect(older.all("SELECT rowid FROM search_words WHERE search_words MATCH '1wword'")).toEqual([{ rowid: 1 }]);

    older.exec("UPDATE search_documents SET json = substr(json, 2) WHERE id = 'd11'");
    expect(await answersOf(new SqliteIndex(tempDatabase(path)))).toEqual(answers);
  });
});
