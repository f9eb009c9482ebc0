import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import Libsql from 'libsql';
import { LRUCache } from 'lru-cache';
import { StorageFault } from '../../memory/errors.js';
import { type DatabaseFile, explained, isBusy } from './sqlite-faults.js';
import { fromLibsql, type SqlValue, toLibsql } from './sqlite-values.js';

const FORMAT_VERSION = 2;
const IN_MEMORY = ':memory:';
const BUSY_TIMEOUT_MS = 30_000;
const WAL_RETRY_MS = 10;
const WAL_BYTES_KEPT = 16 * 1024 * 1024;
const STATEMENTS_KEPT = 256;

export interface RunResult {
  readonly changes: number;
  readonly lastInsertRowid: number;
}

/** One connection to an SQLite file that other threads and processes may share. Parameters are positional. */
export interface Database {
  run(sql: string, ...parameters: SqlValue[]): RunResult;
  get<Row>(sql: string, ...parameters: SqlValue[]): Row | undefined;
  /** Each call holds about 1 KB until the event loop next turns, so an endless loop of them must yield. */
  all<Row>(sql: string, ...parameters: SqlValue[]): Row[];
  /** Runs a script of statements that take no parameters. */
  exec(sql: string): void;
  /** Takes the write lock, and commits unless `work` throws. A nested one that throws undoes only its own writes. */
  transaction<Result>(work: () => Result): Result;
  /**
   * Writes the file anew and empties the write-ahead log. False when another connection kept it from that.
   * `secure_delete` is not enough: a row that was moved between pages leaves a copy in the free part of the first.
   */
  scrub(): boolean;
  /** Safe to repeat. It leaves no lock that blocks a writer, but the descriptors stay open until garbage collection. */
  close(): void;
}

/** Creates the file and its folder, for their owner only, when they are missing. Also takes `:memory:`. */
export function openDatabase(named: string | DatabaseFile): Database {
  const file = typeof named === 'string' ? { path: named } : named;
  if (file.path !== IN_MEMORY) createPrivateFile(file.path);
  return connect(file, configure);
}

/** Opens a file that exists, and changes neither its format version nor its kind of journal. */
export function openAsItIs(file: DatabaseFile): Database {
  return connect(file, readableVersion);
}

function connect(file: DatabaseFile, prepare: (database: Database) => unknown): Database {
  const { path } = file;
  const connection = connectionTo(path);
  const database = new LibsqlDatabase(connection, file);
  try {
    prepare(database);
    return database;
  } catch (cause) {
    connection.close();
    throw new Error(`Cannot open ${path}: ${(cause as Error).message}`, { cause });
  }
}

function connectionTo(path: string): Libsql.Database {
  try {
    // An absolute path, because libsql takes a name that looks like a URL for a server.
    return new Libsql(path === IN_MEMORY ? path : resolve(path), { timeout: BUSY_TIMEOUT_MS });
  } catch (cause) {
    // libsql gives no reason but a number.
    throw new Error(`Cannot open ${path}. Check that it is a file that this account may read and write.`, { cause });
  }
}

/** SQLite gives its side files the mode of the main one. */
export function createPrivateFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // Never open a file that exists: closing it would drop the locks of this process's other connections.
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

function configure(database: Database): void {
  const version = readableVersion(database);
  enterWalMode(database);
  database.exec(`PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = ${WAL_BYTES_KEPT}`);
  if (version === FORMAT_VERSION) return;
  database.transaction(() => {
    // Another process may have stamped the file meanwhile.
    if (readableVersion(database) < FORMAT_VERSION) database.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
  });
}

function readableVersion(database: Database): number {
  const version = database.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  if (version <= FORMAT_VERSION) return version;
  throw new Error(`it has format version ${version}, and this Somni reads version ${FORMAT_VERSION}. Upgrade Somni.`);
}

/** When two processes switch a new file at once, SQLite fails one of them without waiting for the busy timeout. */
function enterWalMode(database: Database): void {
  const deadline = performance.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
      pause();
    }
  }
}

function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WAL_RETRY_MS);
}

type Statement = Libsql.Statement<[SqlValue[]]> & { readonly reader: boolean };
type LibsqlRow = Record<string, unknown>;

class LibsqlDatabase implements Database {
  private readonly statements = new LRUCache<string, Statement>({ max: STATEMENTS_KEPT });
  private depth = 0;

  constructor(
    private readonly connection: Libsql.Database,
    private readonly file: DatabaseFile,
  ) {}

  run(sql: string, ...parameters: SqlValue[]): RunResult {
    return this.execute(sql, parameters, (statement, values) => {
      if (!statement.reader) {
        const { changes, lastInsertRowid } = statement.run(values);
        return { changes, lastInsertRowid: Number(lastInsertRowid) };
      }
      // libsql's `run` stops at the first row, and the unfinished statement keeps its locks.
      statement.all(values);
      return this.get<RunResult>('SELECT changes() AS changes, last_insert_rowid() AS lastInsertRowid') as RunResult;
    });
  }

  get<Row>(sql: string, ...parameters: SqlValue[]): Row | undefined {
    const found = this.execute(sql, parameters, (statement, values) => statement.get(values) as LibsqlRow | undefined);
    if (!found) return undefined;
    const { _metadata, ...row } = found;
    return fromLibsql<Row>(row);
  }

  all<Row>(sql: string, ...parameters: SqlValue[]): Row[] {
    const rows = this.execute(sql, parameters, (statement, values) => statement.all(values) as LibsqlRow[]);
    return rows.map((row) => fromLibsql<Row>(row));
  }

  exec(sql: string): void {
    this.assertOpen();
    try {
      this.connection.exec(sql);
    } catch (error) {
      throw explained(error, this.file);
    }
  }

  transaction<Result>(work: () => Result): Result {
    const nested = this.depth > 0;
    this.exec(nested ? 'SAVEPOINT nested' : 'BEGIN IMMEDIATE');
    this.depth++;
    try {
      const result = work();
      if (result instanceof Promise) throw new TypeError('A transaction cannot wait: its work must be synchronous.');
      this.exec(nested ? 'RELEASE nested' : 'COMMIT');
      return result;
    } catch (error) {
      // After some errors, a full disk among them, SQLite has already rolled back.
      if (this.connection.open && this.connection.inTransaction) {
        this.exec(nested ? 'ROLLBACK TO nested; RELEASE nested' : 'ROLLBACK');
      }
      throw error;
    } finally {
      this.depth--;
    }
  }

  scrub(): boolean {
    try {
      // libsql would build the copy in memory.
      this.exec('PRAGMA temp_store = FILE; VACUUM');
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    }
    // A writer that waited for the rewrite finds a long log, and starts to move it. SQLite does not wait for that,
    // and says so with a `log` of -1. To give up would mean another rewrite, and the same meeting after it.
    const deadline = performance.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      const [result] = this.all<{ busy: number; log: number }>('PRAGMA wal_checkpoint(TRUNCATE)');
      if (result?.busy === 0) return true;
      if (result?.log !== -1 || performance.now() > deadline) return false;
      pause();
    }
  }

  close(): void {
    if (!this.connection.open) return;
    try {
      // libsql really closes only once every statement is collected. Do now what SQLite would do then: move the
      // log into the main file, unless that means waiting for another process.
      if (this.connection.inTransaction) this.exec('ROLLBACK');
      this.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch (error) {
      // What cannot be moved now stays safe in the log.
      if (!(error instanceof StorageFault)) throw error;
    } finally {
      this.statements.clear();
      this.connection.close();
    }
  }

  /** Parameters go to libsql as one array: it misreads a lone null or buffer as named parameters. */
  private execute<Result>(
    sql: string,
    parameters: readonly SqlValue[],
    step: (statement: Statement, values: SqlValue[]) => Result,
  ): Result {
    const values = parameters.map(toLibsql);
    try {
      return step(this.statements.get(sql) ?? this.prepare(sql), values);
    } catch (error) {
      // After a failed `get`, libsql would run the statement again with the old parameters.
      this.statements.delete(sql);
      throw explained(error, this.file);
    }
  }

  private prepare(sql: string): Statement {
    this.assertOpen();
    const statement = this.connection.prepare(sql) as Statement;
    this.statements.set(sql, statement);
    return statement;
  }

  private assertOpen(): void {
    if (!this.connection.open) throw new Error(`${this.file.path} is closed.`);
  }
}
