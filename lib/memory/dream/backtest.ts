import type { Backtest } from '../notes/note.js';
import { Tokens } from '../notes/tokens.js';
import { foresees, type Trigger } from '../notes/trigger.js';
import { compileTrigger } from '../notes/trigger-match.js';
import { verdictOf } from './miners/session-story.js';
import type { Call } from './replay.js';

/** The share of a trigger's calls that must have failed, for a warning to be worth its false alarms. */
const MIN_PRECISION = 0.85;
/** A pitfall with known exceptions outlasts this many successes in a row; one with none falls at the first. */
const MAX_EXCEPTIONS_IN_A_ROW = 2;

export interface Trial {
  readonly failed: readonly Call[];
  readonly succeeded: readonly Call[];
  /** Its trigger speaks of calls that were never seen, and so is bound to meet some that work. */
  readonly isOpenEnded?: boolean;
}

/**
 * Sorts the calls that a trigger speaks of by their results, or by their sessions' outcomes.
 * `calls` are its tool's, in event time.
 */
export function tryTrigger(trigger: Trigger, calls: readonly Call[], byOutcome = false): Trial {
  const test = compileTrigger(trigger);
  const met = calls.filter((call) =>
    foresees(trigger) ? test.before(call) : call.failed && test.afterFailure(call, new Tokens(call.result.text)),
  );
  const succeeded = (call: Call): boolean | undefined => (byOutcome ? verdictOf(call.replay)?.success : !call.failed);
  return {
    failed: met.filter((call) => succeeded(call) === false),
    succeeded: met.filter(succeeded),
    isOpenEnded: trigger.when?.some(({ unknown, unbalanced }) => unknown !== undefined || unbalanced),
  };
}

export function backtestOf({ failed, succeeded }: Trial, calls: readonly Call[]): Backtest {
  return { calls: calls.length, failed: failed.length, succeeded: succeeded.length };
}

export function isPrecise({ failed, succeeded }: Trial): boolean {
  return failed.length > 0 && failed.length >= MIN_PRECISION * (failed.length + succeeded.length);
}

/** The successes after the last failure, if they are enough to show that the pitfall no longer holds. */
export function refutation(trial: Trial, notBefore = ''): Call[] {
  if (trial.isOpenEnded && isPrecise(trial)) return [];
  const { failed, succeeded } = trial;
  const last = failed.at(-1);
  const later = succeeded.filter((call) => call.at >= notBefore && (!last || call.isAfter(last)));
  const exceptions = last ? succeeded.length - later.length : 0;
  return later.length > Math.min(exceptions, MAX_EXCEPTIONS_IN_A_ROW) ? later : [];
}
