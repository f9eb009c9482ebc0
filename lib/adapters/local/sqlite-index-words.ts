import { chunks } from '../../memory/collections.js';
import type { SearchDocument } from '../../memory/ports/search-index.js';
import type { Database } from './database.js';
import { lastRow, scanTokens } from './sqlite-index-scan.js';

// FTS5 holds only which rows have which tokens. Its own ranking is not used: that counts over the whole file.
// In SQLite 3.45, secure-delete corrupts a table that has `detail = none` or no content, so this one is plain.
const SCHEMA = `
  CREATE VIRTUAL TABLE search_words USING fts5 (tokens, tokenize = "ascii tokenchars '_'");
  INSERT INTO search_words (search_words, rank) VALUES ('secure-delete', 1)`;
const ROWS_OF_EACH = `
  SELECT json_group_array(json((
    SELECT json_group_array(rowid) FROM search_words WHERE search_words MATCH asked.value
  ))) AS rows FROM json_each(?) AS asked`;
const VOCABULARY = "CREATE VIRTUAL TABLE IF NOT EXISTS temp.search_tokens USING fts5vocab(main, search_words, 'row')";
// A page's key is one byte that names the index, and then the start of a token. DEL sorts after every token's letters.
const STALE_PAGE_KEY = `
  SELECT 1 FROM (SELECT CAST(substr(term, 2) AS TEXT) AS start FROM search_words_idx WHERE length(term) > 1)
  WHERE NOT EXISTS (SELECT 1 FROM temp.search_tokens WHERE term >= start AND term <= start || char(127)) LIMIT 1`;
/** FTS5 visits every branch of an OR for each row that it finds. */
const SHELVES_A_MATCH = 32;
/** A scan reads about this many rows in the time that it takes to look up one token on one shelf. */
const ROWS_A_LOOKUP = 15;

type Worded = Pick<SearchDocument, 'terms' | 'tags'>;

/** Which rows have which terms and tags. Each token starts with its shelf, so a search reads no other shelf's lists. */
export class WordLists {
  constructor(private readonly database: Database) {
    const exists = (): unknown => database.get("SELECT 1 FROM sqlite_schema WHERE name = 'search_words'");
    if (!exists()) database.transaction(() => exists() ?? database.exec(SCHEMA));
  }

  add(row: number, shelf: number, document: Worded): void {
    this.database.run('INSERT INTO search_words (rowid, tokens) VALUES (?, ?)', row, tokensOf(shelf, document));
  }

  delete(row: number): void {
    this.database.run('DELETE FROM search_words WHERE rowid = ?', row);
  }

  /** Secure-delete leaves the start of a token that once began a page. Only a rebuild drops it, so it is looked for first. */
  scrub(): void {
    this.database.exec(VOCABULARY);
    if (this.database.get(STALE_PAGE_KEY))
      this.database.exec("INSERT INTO search_words (search_words) VALUES ('rebuild')");
  }

  /** For each term, the rows that have it and every tag; and the rows that have every tag, if any is asked for. */
  find(
    shelves: readonly number[],
    terms: readonly string[],
    tags: readonly string[] = [],
  ): { lists: number[][]; tagged?: Set<number> } {
    const found = this.rowsWith(shelves, [...terms.map(termToken), ...tags.map(tagToken)]);
    const lists = found.slice(0, terms.length);
    const [first, ...others] = found.slice(terms.length).map((rows) => new Set(rows));
    if (!first) return { lists };
    const tagged = new Set([...first].filter((row) => others.every((rows) => rows.has(row))));
    return { lists: lists.map((rows) => rows.filter((row) => tagged.has(row))), tagged };
  }

  /** A reader has a few shelves. A reviewer's search spans every user's, and then one scan can be the cheaper way. */
  private rowsWith(shelves: readonly number[], tokens: readonly string[]): number[][] {
    if (tokens.length === 0) return [];
    const groups = chunks(shelves, SHELVES_A_MATCH);
    if (groups.length > 1 && shelves.length * tokens.length * ROWS_A_LOOKUP > lastRow(this.database)) {
      return scanTokens(this.database, shelves, tokens);
    }
    const queries = tokens.flatMap((token) => groups.map((group) => onAnyShelf(group, token)));
    const answer = this.database.get<{ rows: string }>(ROWS_OF_EACH, JSON.stringify(queries));
    const found: number[][] = JSON.parse(answer?.rows ?? '[]');
    return tokens.map((_, n) => ([] as number[]).concat(...found.slice(n * groups.length, (n + 1) * groups.length)));
  }
}

function tokensOf(shelf: number, { terms, tags }: Worded): string {
  return [...new Set([...terms.map(termToken), ...tags.map(tagToken)])].map((token) => shelf + token).join(' ');
}

function onAnyShelf(shelves: readonly number[], token: string): string {
  return shelves.map((shelf) => shelf + token).join(' OR ');
}

function termToken(term: string): string {
  return `w${escaped(term)}`;
}

function tagToken(tag: string): string {
  return `t${escaped(tag)}`;
}

/** Leaves nothing that FTS5 could fold, split at or read as syntax. */
function escaped(text: string): string {
  return text.replace(/[^a-z0-9]/g, (unit) => `_${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
