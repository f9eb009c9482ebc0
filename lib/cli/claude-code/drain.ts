import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../adapters/local/database.js';
import { isBusy } from '../../adapters/local/sqlite-faults.js';
import { groupBy } from '../../memory/collections.js';
import type { Logger } from '../../memory/ports/logger.js';
import { causeOf } from '../errors.js';
import { type Jobs, jobFiles } from './jobs.js';
import type { Target } from './target.js';

/**
 * Does a queue's jobs, like ones once, unless another process is at it: that one will then do them. A job that fails
 * stays for the next helper.
 */
export async function drain<Queue extends keyof Jobs>(
  target: Target,
  queue: Queue,
  logger: Logger,
  run: (job: Jobs[Queue]) => Promise<void>,
): Promise<void> {
  const failed = new Set<string>();
  const waiting = (): string[] => jobFiles(target, queue).filter((file) => !failed.has(file));
  // It looks again after letting go, for a job whose own helper found the lock taken.
  while (waiting().length > 0) {
    const unlock = tryLock(join(target.stateFolder, `${queue}.lock`));
    if (!unlock) return;
    try {
      for (const [text, [first = '', ...copies]] of groupBy(waiting(), (file) => readFileSync(file, 'utf8'))) {
        for (const copy of copies) rmSync(copy, { force: true });
        try {
          await run(JSON.parse(text));
          rmSync(first, { force: true });
        } catch (error) {
          failed.add(first);
          logger.warn('A job failed. It will be tried again.', { queue, cause: causeOf(error) });
        }
      }
    } finally {
      unlock();
    }
  }
}

/** SQLite's write lock, since the system frees it when its process dies, so that it is never stale. */
function tryLock(path: string): (() => void) | undefined {
  const database = openDatabase(path);
  try {
    database.exec('PRAGMA busy_timeout = 0; BEGIN IMMEDIATE');
    return () => database.close();
  } catch (error) {
    if (isBusy(error)) return undefined;
    throw error;
  }
}
