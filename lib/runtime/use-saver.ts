import { type Database, openDatabase } from '../adapters/local/database.js';
import { isBusy } from '../adapters/local/sqlite-faults.js';
import { SqliteTable } from '../adapters/local/sqlite-table.js';
import { loggable } from '../memory/errors.js';
import type { Memory } from '../memory/memory.js';
import { type Table, WriteConflict } from '../memory/ports/table.js';
import { retryOnConflict } from '../memory/storage/retry.js';
import { filesOf } from './folder-files.js';

const SOON_MS = 50;
/** Each offered note has a counter, so an injection's counts cost many times its record, and gain most by waiting. */
const COUNT_EVERY_MS = 2000;
const AFTER_FAULT_MS = 5000;

export interface UseSaver {
  /** Saves after the answer has gone, at a moment when no other process is writing. */
  soon(): void;
  /** Saves before another process is asked to read. It waits for the lock, and does not throw. */
  now(): Promise<void>;
  close(): Promise<void>;
}

/**
 * SQLite blocks the thread that serves. So records of use go through a connection of their own, which waits neither
 * for a dream's lock nor for the disk. A power cut can lose the last of them, and nothing else.
 */
export function createUseSaver({ uses, clock, logger }: Memory, dataFolder: string): UseSaver {
  let database: Database | undefined;
  let table: Table | undefined;
  let closed = false;

  const impatientTable = (): Table => {
    database ??= openDatabase(filesOf(dataFolder).main);
    if (!table) database.exec('PRAGMA busy_timeout = 0; PRAGMA synchronous = NORMAL');
    table ??= new SqliteTable(database, clock);
    return table;
  };
  const report = (error: unknown): void => logger.warn('Records of use were not saved.', { cause: loggable(error) });
  const later = (save: (table: Table) => Promise<void>): ((ms: number) => void) => {
    let timer: NodeJS.Timeout | undefined;
    const saveIn = (ms: number): void => {
      if (!timer) timer = setTimeout(saveUnlessBusy, ms).unref();
    };
    const saveUnlessBusy = async (): Promise<void> => {
      timer = undefined;
      try {
        if (!closed) await save(impatientTable());
      } catch (error) {
        if (!isContention(error)) report(error);
        saveIn(isContention(error) ? SOON_MS : AFTER_FAULT_MS);
      }
    };
    return saveIn;
  };
  const saveRecordsIn = later((impatient) => uses.saveRecords(impatient));
  const saveCountsIn = later((impatient) => uses.saveCounts(impatient));
  const now = (): Promise<void> =>
    uses
      .saveRecords()
      .then(() => retryOnConflict(() => uses.saveCounts()))
      .catch(report);

  return {
    soon: () => {
      saveRecordsIn(SOON_MS);
      saveCountsIn(COUNT_EVERY_MS);
    },
    now,
    close: async () => {
      closed = true;
      await now();
      database?.close();
    },
  };
}

function isContention(error: unknown): boolean {
  return error instanceof WriteConflict || isBusy(error);
}
