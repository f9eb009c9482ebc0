import { LRUCache } from 'lru-cache';
import type { SearchDocument } from '../../memory/ports/search-index.js';
import type { Database } from './database.js';
import type { Place, Shelf } from './sqlite-index-shelves.js';

// FTS5 holds only which rows have which tokens. Its own ranking is not used: that counts over the whole file.
// In SQLite 3.45, secure-delete corrupts a table that has `detail = none` or no content, so this one is plain.
const SCHEMA = `
  CREATE VIRTUAL TABLE search_words USING fts5 (tokens, tokenize = "ascii tokenchars '_'");
  INSERT INTO search_words (search_words, rank) VALUES ('secure-delete', 1)`;
// For each word, the rows of all its tokens. One MATCH a token is quicker than an OR, which visits every branch at each row.
const ROWS_OF_EACH = `
  SELECT '[' || group_concat('[' || (
    SELECT coalesce(group_concat(search_words.rowid), '') FROM json_each(word.value) AS token CROSS JOIN search_words
    WHERE search_words MATCH token.value
  ) || ']') || ']' AS rows FROM json_each(?) AS word`;
const VOCABULARY = "CREATE VIRTUAL TABLE IF NOT EXISTS temp.search_tokens USING fts5vocab(main, search_words, 'row')";
// A page's key is one byte that names the index, and then the start of a token. DEL sorts after every token's letters.
const STALE_PAGE_KEY = `
  SELECT 1 FROM (SELECT CAST(substr(term, 2) AS TEXT) AS start FROM search_words_idx WHERE length(term) > 1)
  WHERE NOT EXISTS (SELECT 1 FROM temp.search_tokens WHERE term >= start AND term <= start || char(127)) LIMIT 1`;
/** FTS5 cuts a token at 32,768 bytes, which would take its shelf off. */
const MAX_WORD_LENGTH = 32_000;
const CACHED_ROWS = 1_000_000;

export type Worded = Pick<SearchDocument, 'terms' | 'tags'>;

/**
 * Which rows have which terms and tags. A token is `RACK WORD __ SHELF`, so a reader's search reads no other shelf's
 * lists, and a search of a whole space finds each word's lists side by side, by their prefix.
 */
export class WordLists {
  /** A task's searches repeat its words, and the longest lists are those of words that many tasks have. */
  private readonly cache = new LRUCache<string, number[]>({
    maxSize: CACHED_ROWS,
    sizeCalculation: (rows, tokens) => rows.length + tokens.length,
  });

  constructor(private readonly database: Database) {
    const exists = (): unknown => database.get("SELECT 1 FROM sqlite_schema WHERE name = 'search_words'");
    if (!exists()) database.transaction(() => exists() ?? database.exec(SCHEMA));
  }

  add(row: number, shelf: Shelf, document: Worded): void {
    this.forgetAll();
    this.database.run('INSERT INTO search_words (rowid, tokens) VALUES (?, ?)', row, tokensOf(shelf, document));
  }

  delete(row: number): void {
    this.forgetAll();
    this.database.run('DELETE FROM search_words WHERE rowid = ?', row);
  }

  forgetAll(): void {
    this.cache.clear();
  }

  /** Secure-delete leaves the start of a token that once began a page. Only a rebuild drops it, so it is looked for first. */
  scrub(): void {
    this.database.exec(VOCABULARY);
    if (this.database.get(STALE_PAGE_KEY))
      this.database.exec("INSERT INTO search_words (search_words) VALUES ('rebuild')");
  }

  /** For each term, the rows that have it and every tag; and the rows that have every tag, if any is asked for. */
  find(
    places: readonly Place[],
    terms: readonly string[],
    tags: readonly string[] = [],
  ): { lists: number[][]; tagged?: Set<number> } {
    const found = this.rowsWith(places, [...terms.map(termWord), ...tags.map(tagWord)]);
    const lists = found.slice(0, terms.length);
    const [first, ...others] = found.slice(terms.length).map((rows) => new Set(rows));
    if (!first) return { lists };
    const tagged = new Set([...first].filter((row) => others.every((rows) => rows.has(row))));
    return { lists: lists.map((rows) => rows.filter((row) => tagged.has(row))), tagged };
  }

  private rowsWith(places: readonly Place[], words: readonly string[]): number[][] {
    const asked = words.map((word) => JSON.stringify(places.map((place) => tokenOf(place, word))));
    const cached = asked.map((tokens) => this.cache.get(tokens));
    const unread = asked.filter((_, position) => !cached[position]);
    if (unread.length === 0) return cached as number[][];
    const answer = this.database.get<{ rows: string }>(ROWS_OF_EACH, `[${unread.join()}]`);
    const lists: number[][] = JSON.parse(answer?.rows ?? '[]');
    for (const [position, tokens] of unread.entries()) this.cache.set(tokens, lists[position]);
    return cached.map((rows) => rows ?? lists.shift() ?? []);
  }
}

function tokensOf(shelf: Shelf, { terms, tags }: Worded): string {
  return [...new Set([...terms.map(termWord), ...tags.map(tagWord)])].map((word) => tokenOf(shelf, word)).join(' ');
}

/** No escaped word holds two underscores in a row, so the prefix for one word matches no longer one. */
function tokenOf({ rack, shelf }: Place, word: string): string {
  return `${rack}${word.slice(0, MAX_WORD_LENGTH)}__${shelf ?? '*'}`;
}

function termWord(term: string): string {
  return `w${escaped(term)}`;
}

function tagWord(tag: string): string {
  return `t${escaped(tag)}`;
}

/** Leaves nothing that FTS5 could fold, split at or read as syntax. */
function escaped(text: string): string {
  return text.replace(/[^a-z0-9]/g, (unit) => `_${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
