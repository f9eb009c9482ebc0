import { groupBy } from '../collections.js';
import type { Memory } from '../memory.js';
import { isLive } from '../notes/note.js';
import type { SpaceRef } from '../scope.js';
import { retryOnConflict } from '../storage/retry.js';
import { refutation, tryTrigger } from './backtest.js';
import type { Material } from './claim.js';
import type { Journal } from './journal.js';
import { retireNote } from './reconcile.js';

/** The ids of standing pitfalls that would have warned of a fresh call that succeeded. */
export async function contestedPitfalls(memory: Memory, ref: SpaceRef, { fresh }: Material): Promise<Set<string>> {
  const successes = fresh.flatMap((replay) => replay.calls).filter((call) => !call.failed);
  const contested = new Set<string>();
  for (const calls of groupBy(successes, ({ user, tool }) => JSON.stringify([user, tool])).values()) {
    for (const { id, test } of await memory.pitfalls.visibleTo({ ...ref, user: calls[0].user }, calls[0].tool)) {
      if (calls.some((call) => test.before(call))) contested.add(id);
    }
  }
  return contested;
}

/** Retires a pitfall if later successes refute it. A person's rule says what must not be done, so it stays. */
export function retireIfRefuted(memory: Memory, journal: Journal, id: string, material: Material): Promise<void> {
  return retryOnConflict(async () => {
    const before = await memory.notes.get(journal.ref.tenant, id);
    if (!before?.value.trigger || !isLive(before.value) || before.value.trust === 'reviewer') return;
    const { trigger, user, supportedAt, backtest } = before.value;
    const calls = (material.calls.get(trigger.tool) ?? []).filter((call) => user === undefined || call.user === user);
    const [success] = refutation(tryTrigger(trigger, calls, backtest?.byOutcome), supportedAt);
    if (success) await journal.commitChanges([{ ...retireNote(before.value, success.citeInput('against')), before }]);
  });
}
