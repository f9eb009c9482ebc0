import type { Database } from './database.js';

const ROWS_A_READ = 2000;
const LAST_ROW = 'SELECT coalesce(max(id), 0) AS last FROM search_words_content';
// One text crosses from SQLite much faster than many rows do. Each of its lines is `ROW TOKEN TOKEN… `.
const LINES = `
  SELECT group_concat(char(10) || id || ' ' || c0 || ' ', '') AS lines FROM search_words_content WHERE id > ? AND id <= ?`;

/** At least the number of rows that a scan reads. */
export function lastRow(database: Database): number {
  return database.get<{ last: number }>(LAST_ROW)?.last ?? 0;
}

/** For each token, the rows of these shelves that have it. It reads every row's tokens once, however many are asked for. */
export function scanTokens(database: Database, shelves: readonly number[], tokens: readonly string[]): number[][] {
  const wanted = new Set(shelves);
  const lists = new Map(tokens.map((token): [string, number[]] => [token, []]));
  // Tokens hold only letters, digits and underscores.
  const pattern = new RegExp(` (\\d+)(${[...lists.keys()].join('|')})(?= )`, 'g');
  const last = lastRow(database);
  for (let after = 0; after < last; after += ROWS_A_READ) {
    const lines = database.get<{ lines: string | null }>(LINES, after, after + ROWS_A_READ)?.lines ?? '';
    for (const { 1: shelf, 2: token = '', index } of lines.matchAll(pattern)) {
      if (!wanted.has(Number(shelf))) continue;
      const start = lines.lastIndexOf('\n', index) + 1;
      lists.get(token)?.push(Number(lines.slice(start, lines.indexOf(' ', start))));
    }
  }
  return tokens.map((token) => lists.get(token) ?? []);
}
