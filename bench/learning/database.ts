import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const QUERY_PROCESS = new URL('query-process.ts', import.meta.url);
const TSX = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
const DEFAULT_TIMEOUT_MS = 10_000;
const ROWS_SHOWN = 5;
const TABLES = `
  SELECT name || '(' || (SELECT group_concat(name, ',') FROM pragma_table_info(tables.name)) || ')'
  FROM sqlite_schema AS tables WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name`;

export type Cell = string | number | null;
export type QueryResult = { readonly rows: readonly (readonly Cell[])[] } | { readonly error: string };

export interface QueryRequest {
  readonly sql: string;
  readonly maxRows?: number;
}

/** A SQLite file that can only be read, one query at a time. A query that runs too long fails like any other. */
export class Database {
  private child?: ChildProcess;

  constructor(
    private readonly path: string,
    private readonly timeoutMs = DEFAULT_TIMEOUT_MS,
  ) {
    if (!existsSync(path)) throw new Error(`There is no database at ${path}.`);
  }

  query(sql: string): Promise<QueryResult> {
    return this.send({ sql, maxRows: ROWS_SHOWN });
  }

  /** One line a table: its name and columns. */
  async schema(): Promise<string> {
    const result = await this.send({ sql: TABLES });
    if ('error' in result) throw new Error(`Cannot read ${this.path}: ${result.error}`);
    return result.rows.join('\n');
  }

  close(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }

  private async send(request: QueryRequest): Promise<QueryResult> {
    this.child ??= await this.start();
    const { child } = this;
    const timer = setTimeout(() => child.kill('SIGKILL'), this.timeoutMs);
    child.send(request);
    const result = await nextMessage<QueryResult>(child);
    clearTimeout(timer);
    if (result && !child.killed) return result;
    this.child = undefined;
    return { error: child.killed ? 'the query took too long' : 'the query crashed the database' };
  }

  private async start(): Promise<ChildProcess> {
    const child = fork(QUERY_PROCESS, [this.path], {
      execArgv: ['--import', TSX],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    if (!(await nextMessage(child))) throw new Error(`Cannot open ${this.path}.`);
    return child;
  }
}

/** Undefined when the process ends first. */
function nextMessage<Message>(child: ChildProcess): Promise<Message | undefined> {
  return new Promise((resolve) => {
    const onExit = (): void => resolve(undefined);
    child.once('exit', onExit).once('message', (message) => {
      child.off('exit', onExit);
      resolve(message as Message);
    });
  });
}
