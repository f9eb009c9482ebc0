import { statSync } from 'node:fs';
import { type Database, openAsItIs } from '../adapters/local/database.js';
import { copyDatabase } from '../adapters/local/database-files.js';
import { filesOf } from './folder-files.js';
import { dropIndex } from './rebuild-index.js';

const TABLES_OF_JSON = ['table_rows', 'raw_records'];

/** The index is left out: no copy of it could be of the same instant, and it can be rebuilt. */
export function backUp(dataFolder: string, file: string): void {
  withChecked(filesOf(dataFolder).main.path, (database) => copyDatabase(database, file));
}

/** Puts a backup in the place of the folder's data, with an empty index. The sealing keys stay, as they record erasures. */
export function putBack(file: string, dataFolder: string): void {
  withChecked(file, (backup) => copyDatabase(backup, filesOf(dataFolder).main.path, () => dropIndex(dataFolder)));
}

/** Damage must not pass into a backup, nor out of one, unnoticed. */
function withChecked(path: string, work: (database: Database) => void): void {
  const database = openAsItIs({ path });
  try {
    if (!database.get("SELECT 1 FROM sqlite_schema WHERE name = 'raw_records'")) {
      throw new Error(`${path} does not hold Somni's data.`);
    }
    if (!isWhole(database, path)) throw new Error(`${path} is damaged, or cut off.`);
    work(database);
  } finally {
    database.close();
  }
}

/** SQLite reads the missing end of a last page as zeros, and its own check does not look inside values. */
function isWhole(database: Database, path: string): boolean {
  const pageBytes = database.get<{ page_size: number }>('PRAGMA page_size')?.page_size ?? 1;
  return (
    statSync(path).size % pageBytes === 0 &&
    database.get<{ integrity_check: string }>('PRAGMA integrity_check(1)')?.integrity_check === 'ok' &&
    TABLES_OF_JSON.every((table) => !database.get(`SELECT 1 FROM ${table} WHERE NOT json_valid(json)`))
  );
}
