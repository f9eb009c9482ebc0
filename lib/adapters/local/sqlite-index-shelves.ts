import { LRUCache } from 'lru-cache';
import type { SearchDocument, SearchFilter } from '../../memory/ports/search-index.js';
import type { Database } from './database.js';

export const SHELVES_SCHEMA = `
  CREATE TABLE IF NOT EXISTS search_shelves (
    shelf INTEGER PRIMARY KEY,
    rack INTEGER NOT NULL,
    audience TEXT NOT NULL,
    space TEXT NOT NULL,
    kind TEXT NOT NULL,
    size INTEGER NOT NULL,
    UNIQUE (audience, space, kind)
  );
  CREATE INDEX IF NOT EXISTS search_shelves_by_rack ON search_shelves (space, kind, rack, size)`;
const SELECT_SHELVES = `
  SELECT json_group_array(json_object('shelf', shelf, 'rack', rack, 'kind', kind, 'size', size)) AS json
  FROM search_shelves WHERE size > 0`;
const OF_AUDIENCES = `${SELECT_SHELVES} AND audience IN (SELECT value FROM json_each(?))`;
const OF_SPACE = `${SELECT_SHELVES} AND space = ?`;
const RACKS_OF_SPACE = `
  SELECT json_group_array(json_object('rack', rack, 'kind', kind, 'size', size)) AS json
  FROM (SELECT rack, kind, sum(size) AS size FROM search_shelves WHERE size > 0 AND space = ? GROUP BY kind)`;
// A rack has the number of its first shelf. No shelf is ever deleted, so no number comes twice.
const ENTER = `
  INSERT INTO search_shelves (rack, audience, space, kind, size) VALUES (
    coalesce(
      (SELECT rack FROM search_shelves WHERE space = ?2 AND kind = ?3),
      (SELECT max(shelf) + 1 FROM search_shelves),
      1
    ), ?1, ?2, ?3, 1
  ) ON CONFLICT DO UPDATE SET size = size + 1`;
const FIND = 'SELECT shelf, rack FROM search_shelves WHERE audience = ? AND space = ? AND kind = ?';
const CACHED_SHELVES = 20_000;

/** One shelf of a rack, or all of them. */
export interface Place {
  readonly rack: number;
  readonly shelf?: number;
}

export type Shelf = Required<Place>;

interface Counted {
  readonly kind: string;
  readonly size: number;
}

/**
 * A shelf holds one audience's documents of one kind, and a rack all of a space's shelves of that kind. A search opens
 * only those that its filter names.
 */
export class Shelves {
  /** A task's searches all ask for the same shelves. */
  private readonly cache = new LRUCache<string, Counted[]>({
    maxSize: CACHED_SHELVES,
    sizeCalculation: ({ length }) => length + 1,
  });

  constructor(private readonly database: Database) {
    database.exec(SHELVES_SCHEMA);
  }

  /** Counts a document in, and returns its shelf. */
  enter({ audience, space, kind }: SearchDocument): Shelf {
    this.forgetAll();
    this.database.run(ENTER, audience, space, kind);
    return this.database.get(FIND, audience, space, kind) as Shelf;
  }

  leave(shelf: number): void {
    this.forgetAll();
    this.database.run('UPDATE search_shelves SET size = size - 1 WHERE shelf = ?', shelf);
  }

  forgetAll(): void {
    this.cache.clear();
  }

  /** The fewest places that hold what the filter names: a space can have thousands of shelves, but has few racks. */
  places(filter: SearchFilter): (Place & Counted)[] {
    const { within, kinds } = filter;
    return 'space' in within ? this.select<Place>(RACKS_OF_SPACE, within.space, kinds) : this.named(filter);
  }

  named({ within, kinds }: SearchFilter): (Shelf & Counted)[] {
    return 'space' in within
      ? this.select<Shelf>(OF_SPACE, within.space, kinds)
      : this.select<Shelf>(OF_AUDIENCES, JSON.stringify(within.audiences), kinds);
  }

  private select<Found>(sql: string, key: string, kinds: SearchFilter['kinds']): (Found & Counted)[] {
    const all: Counted[] =
      this.cache.get(sql + key) ?? JSON.parse(this.database.get<{ json: string }>(sql, key)?.json ?? '[]');
    this.cache.set(sql + key, all);
    return all.filter(({ kind }) => kinds?.includes(kind) ?? true) as (Found & Counted)[];
  }
}
