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
  /** Settled when an injection first expects its notes, so that counts which fall due later cost it no round trip. */
  let plan: { readonly counters?: ReadAhead } | undefined;
  const makePlan = (): NonNullable<typeof plan> =>
    clock.now() - countedAt >= COUNT_EVERY_MS ? { counters: new ReadAhead(table) } : {};
  return {
    expect(ref, notes) {
      plan ??= makePlan();
      plan.counters?.expect(uses.countKeys(ref, clock.now(), notes));
    },
    async save() {
      const { counters } = plan ?? makePlan();
      plan = undefined;
      if (counters) countedAt = clock.now();
      await withPatience(PATIENCE_MS, () =>
        Promise.all([uses.saveRecords(), counters && unlessConflict(uses.saveCounts(counters))]),
      ).catch((error: unknown) =>
        logger.warn('A record of use is not saved yet. It will be tried again.', { cause: loggable(error) }),
      );
    },
  };
}
