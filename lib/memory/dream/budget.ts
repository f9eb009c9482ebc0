import type { Dream } from './dream.js';
import type { Journal } from './journal.js';

export const OUT_OF_SESSIONS = 'The budget of sessions was spent.';
export const OUT_OF_SECONDS = 'The budget of seconds was spent.';

/** Ends a dream in good order. Its message is the reason that sessions stay pending. */
export class BudgetSpent extends Error {
  override readonly name = 'BudgetSpent';
}

export function sessionsLeft({ budget, sessions }: Dream): number {
  return budget.sessions - sessions.read - sessions.skipped - sessions.failed;
}

/** With a model, the miners run ahead of the sessions that count as read. */
export function sessionsLeftToMine(dream: Dream): number {
  return dream.model ? dream.budget.sessions - dream.model.mined : sessionsLeft(dream);
}

export function isOutOfTime({ dream, seconds }: Journal): boolean {
  return seconds >= dream.budget.seconds;
}

/** Why the miners must stop, if they must. They always take one step. */
export function whyMinersStop(journal: Journal): string | undefined {
  const left = sessionsLeftToMine(journal.dream);
  if (left <= 0) return OUT_OF_SESSIONS;
  return left < journal.dream.budget.sessions && isOutOfTime(journal) ? OUT_OF_SECONDS : undefined;
}
