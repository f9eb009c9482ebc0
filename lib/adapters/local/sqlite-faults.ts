import { basename } from 'node:path';
import Libsql from 'libsql';
import { StorageFault } from '../../memory/errors.js';

/** libsql has no name for this code. */
const READONLY_DIRECTORY = 1544;

/** An SQLite file, and what its owner should do when it is damaged. */
export interface DatabaseFile {
  readonly path: string;
  readonly whenDamaged?: string;
}

/** Turns what the disk or another process caused into a fault with a remedy. Any other error is a bug, and stays. */
export function explained(error: unknown, { path, whenDamaged = '' }: DatabaseFile): unknown {
  if (!(error instanceof Libsql.SqliteError)) return error;
  // Every caller of the API may read the message, so it holds no path.
  const name = basename(path);
  const fault = (message: string, retryable: boolean): StorageFault =>
    new StorageFault(message.trim(), retryable, error.code);
  switch (error.rawCode === READONLY_DIRECTORY ? 'READONLY' : error.code.split('_')[1]) {
    case 'FULL':
      return fault(`The disk that holds ${name} is full. Make room on it, and try again.`, true);
    case 'READONLY':
    case 'CANTOPEN':
      // The side files took the mode that it had when they were made.
      return fault(`${name} cannot be written. Make its folder and every file there writable, and try again.`, true);
    case 'IOERR':
      return fault(`The disk failed to read or write ${name} (${error.code}). It may be full or read-only.`, true);
    case 'BUSY':
      return fault(`${name} is locked by another process. Try again.`, true);
    case 'CORRUPT':
    case 'NOTADB':
      return fault(`${name} is damaged, or is not a database. ${whenDamaged}`, false);
    default:
      return error;
  }
}

export function isBusy(error: unknown): boolean {
  return error instanceof StorageFault && error.code.startsWith('SQLITE_BUSY');
}
