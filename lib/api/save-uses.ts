import { loggable } from '../memory/errors.js';
import { withPatience } from '../memory/inject/patience.js';
import type { Memory } from '../memory/memory.js';
import { SECOND } from '../memory/ports/clock.js';
import { unlessConflict } from '../memory/storage/retry.js';

const PATIENCE_MS = SECOND;
/** Every process adds to the same counter of a note that is much used, so each does it seldom. */
const COUNT_EVERY_MS = 5 * SECOND;

/** For a platform that may freeze the process once it has answered. What is not saved in time goes with the next. */
export function saveUsesBeforeAnswer({ uses, clock, logger }: Memory): () => Promise<void> {
  let countedAt = Number.NEGATIVE_INFINITY;
  return async () => {
    const countsAreDue = clock.now() - countedAt >= COUNT_EVERY_MS;
    if (countsAreDue) countedAt = clock.now();
    await withPatience(PATIENCE_MS, () =>
      Promise.all([uses.saveRecords(), countsAreDue && unlessConflict(uses.saveCounts())]),
    ).catch((error: unknown) =>
      logger.warn('A record of use is not saved yet. It will be tried again.', { cause: loggable(error) }),
    );
  };
}
