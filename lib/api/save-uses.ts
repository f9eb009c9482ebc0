import { loggable } from '../memory/errors.js';
import { withPatience } from '../memory/inject/patience.js';
import type { Memory } from '../memory/memory.js';
import { SECOND } from '../memory/ports/clock.js';
import type { SpaceRef } from '../memory/scope.js';
import { ReadAhead } from '../memory/storage/read-ahead.js';
import { unlessConflict } from '../memory/storage/retry.js';

const PATIENCE_MS = SECOND;
/** Every process adds to the same counter of a note that is much used, so each does it seldom. */
const COUNT_EVERY_MS = 5 * SECOND;

export interface UseSaving {
  /** Told of the notes that an injection may offer, so that their counters can be read before they are needed. */
  expect?(ref: SpaceRef, notes: readonly string[]): void;
  save(): Promise<void> | void;
}

/** For a platform that may freeze the process once it has answered. What is not saved in time goes with the next. */
export function saveUsesBeforeAnswer({ uses, table, clock, logger }: Memory): UseSaving {
  let countedAt = Number.NEGATIVE_INFINITY;
  let counters: ReadAhead | undefined;
  const areCountsDue = (): boolean => clock.now() - countedAt >= COUNT_EVERY_MS;
  const saveCounts = (): Promise<unknown> => {
    const read = counters;
    [countedAt, counters] = [clock.now(), undefined];
    return unlessConflict(uses.saveCounts(read));
  };
  return {
    expect(ref, notes) {
      if (!areCountsDue()) return;
      counters ??= new ReadAhead(table);
      counters.expect(uses.countKeys(ref, clock.now(), notes));
    },
    async save() {
      await withPatience(PATIENCE_MS, () => Promise.all([uses.saveRecords(), areCountsDue() && saveCounts()])).catch(
        (error: unknown) =>
          logger.warn('A record of use is not saved yet. It will be tried again.', { cause: loggable(error) }),
      );
    },
  };
}
