// Runs queries for database.ts. Only ending the process can stop a query that SQLite has begun.
import { pathToFileURL } from 'node:url';
import Libsql from 'libsql';
import type { Cell, QueryRequest, QueryResult } from './database.js';

// A read-only connection still lets ATTACH and VACUUM INTO write other files.
const READS = /^(?:\s|--.*\n|\/\*.*?\*\/)*(?:select|with)\b/i;

const connection = new Libsql(`${pathToFileURL(process.argv[2] ?? '').href}?mode=ro`);

function run({ sql, maxRows }: QueryRequest): QueryResult {
  if (!READS.test(sql)) return { error: 'only SELECT is allowed' };
  try {
    const rows: Cell[][] = [];
    for (const row of connection.prepare(sql).raw().iterate() as Iterable<unknown[]>) {
      if (rows.push(row.map(cellOf)) === maxRows) break;
    }
    return { rows };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

function cellOf(value: unknown): Cell {
  return value === null || typeof value === 'number' || typeof value === 'string' ? value : '(blob)';
}

process.on('message', (request: QueryRequest) => process.send?.(run(request)));
process.send?.('ready');
