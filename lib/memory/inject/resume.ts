import type { Scratchpad } from './scratchpad.js';
import { termsOf } from './text/terms.js';

const GOING_ON = new Set(
  termsOf(`continue resume proceed finish go ahead carry on keep going pick up where we left off stopped last time
    task work job next step please ok okay yes now 続けて 続けてください 続きをお願いします 続きから 再開して 再開してください 作業を続けて`),
);
const MAX_GOING_ON_CHARACTERS = 200;

/**
 * What to search for, given a scratchpad. Its goal and next step stand in for a task that only says to go on,
 * and otherwise count as a recent turn.
 */
export function steeredBy(
  scratchpad: Scratchpad | undefined,
  task: string,
  recent: readonly string[],
): { task: string; recent: readonly string[] } {
  const [step = ''] = [scratchpad?.next ?? []].flat();
  const aim = `${step}\n${scratchpad?.goal ?? ''}`.trim();
  if (!aim) return { task, recent };
  const onlyGoesOn = task.length <= MAX_GOING_ON_CHARACTERS && termsOf(task).every((term) => GOING_ON.has(term));
  return onlyGoesOn ? { task: aim, recent } : { task, recent: [aim, ...recent.slice(-1)] };
}
