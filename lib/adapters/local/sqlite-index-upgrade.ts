import type { Database } from './database.js';
import { SHELVES_SCHEMA, type Shelf } from './sqlite-index-shelves.js';
import { type Worded, WordLists } from './sqlite-index-words.js';

const LACKS_RACKS = `
  SELECT 1 FROM sqlite_schema WHERE name = 'search_shelves'
  AND NOT EXISTS (SELECT 1 FROM pragma_table_info('search_shelves') WHERE name = 'rack')`;
// `rack` has no default, so an older Somni that still has the file open cannot add words that no search would find.
const ADD_RACKS = `
  ALTER TABLE search_shelves RENAME TO search_shelves_before;
  ${SHELVES_SCHEMA};
  INSERT INTO search_shelves (shelf, rack, audience, space, kind, size)
  SELECT shelf, min(shelf) OVER (PARTITION BY space, kind), audience, space, kind, size FROM search_shelves_before;
  DROP TABLE search_shelves_before;
  DROP TABLE IF EXISTS search_words`;
const DOCUMENTS_AFTER = `
  SELECT row, shelf, rack, json FROM search_documents CROSS JOIN search_shelves USING (shelf)
  WHERE row > ? ORDER BY row LIMIT 2000`;

/**
 * Format 1 had no racks, and its tokens began with their shelf. This writes the words anew from the stored documents,
 * in one transaction. Shelves and rows keep their numbers, so the vectors stay as they are.
 */
export function upgradeIndex(database: Database): void {
  if (!database.get(LACKS_RACKS)) return;
  database.transaction(() => {
    // Another process may have done it meanwhile.
    if (!database.get(LACKS_RACKS)) return;
    database.exec(ADD_RACKS);
    const words = new WordLists(database);
    for (let after: number | undefined = 0; after !== undefined; ) {
      const stored: (Shelf & { row: number; json: string })[] = database.all(DOCUMENTS_AFTER, after);
      for (const { row, json, ...shelf } of stored) words.add(row, shelf, JSON.parse(json) as Worded);
      after = stored.at(-1)?.row;
    }
  });
}
