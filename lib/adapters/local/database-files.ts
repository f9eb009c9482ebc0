import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { StorageFault } from '../../memory/errors.js';
import { type Database, openAsItIs } from './database.js';
import { type DatabaseFile, isBusy } from './sqlite-faults.js';

const SIDE_FILES = ['-wal', '-shm', '-journal'];

/**
 * Writes what a database holds at this instant to a file that only its owner can read. Its writers are not held up.
 * A file of that name is replaced only by a whole copy, and after `beforeReplacing`.
 */
export function copyDatabase(source: Database, target: string, beforeReplacing?: () => void): void {
  const partial = `${target}.${process.pid}.partial`;
  try {
    writeFileSync(partial, '', { mode: 0o600 });
    source.exec('PRAGMA synchronous = FULL');
    source.run('VACUUM INTO ?', partial);
    beforeReplacing?.();
    removeSideFiles(target);
    renameSync(partial, target);
  } catch (error) {
    // SQLite blames the database that it was reading.
    const isFull = error instanceof StorageFault && error.code === 'SQLITE_FULL';
    throw isFull ? new Error(`The disk has no room for ${target}.`) : error;
  } finally {
    removeDatabase(partial);
  }
}

export function removeDatabase(path: string): void {
  rmSync(path, { force: true });
  removeSideFiles(path);
}

/** A log that is left beside another database's file would be played into it. */
function removeSideFiles(path: string): void {
  for (const ending of SIDE_FILES) rmSync(path + ending, { force: true });
}

/** Whether any other connection has the file open: only the last one may end its write-ahead log. */
export function isInUse(file: DatabaseFile): boolean {
  if (!existsSync(file.path)) return false;
  const database = openAsItIs(file);
  try {
    database.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    throw error;
  } finally {
    database.close();
  }
}
