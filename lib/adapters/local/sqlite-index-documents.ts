import { LRUCache } from 'lru-cache';
import { isDefined } from '../../memory/collections.js';
import type { SearchDocument } from '../../memory/ports/search-index.js';
import type { Database } from './database.js';

// One JSON value crosses from SQLite much faster than many rows do.
const selectBy = (column: 'id' | 'row'): string => `
  SELECT '[' || coalesce(group_concat('{"row":' || row || ',"shelf":' || shelf || ',"document":' || json || '}'), '') || ']' AS json
  FROM search_documents WHERE ${column} IN (SELECT value FROM json_each(?))`;
const BY_ID = selectBy('id');
const BY_ROW = selectBy('row');

const CACHED_BYTES = 16 * 1024 * 1024;
const BYTES_A_DOCUMENT = 600;
const BYTES_A_TERM = 32;

export interface Shelved<Payload = unknown> {
  readonly row: number;
  readonly shelf: number;
  readonly document: SearchDocument<Payload>;
}

/** Reads documents in the order asked, and keeps those read lately. Its owner tells it of every change. */
export class DocumentReader {
  private readonly rowsById = new Map<string, number>();
  private readonly cache = new LRUCache<number, Shelved>({
    maxSize: CACHED_BYTES,
    sizeCalculation: ({ document }) => BYTES_A_DOCUMENT + document.text.length + BYTES_A_TERM * document.terms.length,
    dispose: ({ document }) => this.rowsById.delete(document.id),
  });

  constructor(private readonly database: Database) {}

  atRows(rows: readonly number[]): Shelved[] {
    const cached = rows.map((row) => this.cache.get(row));
    return this.completed(cached, rows, BY_ROW, ({ row }) => row);
  }

  withIds(ids: readonly string[]): Shelved[] {
    const cached = ids.map((id) => this.cache.get(this.rowsById.get(id) ?? -1));
    return this.completed(cached, ids, BY_ID, ({ document }) => document.id);
  }

  forget(row: number): void {
    this.cache.delete(row);
  }

  forgetAll(): void {
    this.cache.clear();
  }

  private completed<Key>(
    cached: readonly (Shelved | undefined)[],
    keys: readonly Key[],
    sql: string,
    keyOf: (found: Shelved) => Key,
  ): Shelved[] {
    const missing = keys.filter((_, position) => !cached[position]);
    const answer = missing.length > 0 ? this.database.get<{ json: string }>(sql, JSON.stringify(missing)) : undefined;
    const read = new Map<Key, Shelved>();
    for (const found of JSON.parse(answer?.json ?? '[]') as Shelved[]) {
      read.set(keyOf(found), found);
      this.rowsById.set(found.document.id, found.row);
      this.cache.set(found.row, found);
    }
    return keys.map((key, position) => cached[position] ?? read.get(key)).filter(isDefined);
  }
}
