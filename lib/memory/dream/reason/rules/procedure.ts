import { z } from 'zod';
import { isDefined, unique } from '../../../collections.js';
import { wordsOf } from '../../../sanitize/sanitizer.js';
import { oneLine } from '../../../text.js';
import type { Claim } from '../../claim.js';
import { sharedTerms } from '../../likeness.js';
import { MIN_SUCCESS_RATE } from '../../miners/procedures.js';
import { citeVerdict, goalOf, stepOf, verdictOf } from '../../miners/session-story.js';
import { phrasebookFor } from '../../miners/wording/phrasebook.js';
import { holdingsOf } from '../../ownership.js';
import { REFUSALS } from '../../refusals.js';
import type { Call, Replay } from '../../replay.js';
import { listOf, MAX_PHRASE, oneOf, orNull, phrase, sentence } from '../fields.js';
import type { Proposal } from '../proposal.js';
import { MIN_SESSIONS, type Survey, unlessPrivate } from './survey.js';

/** A shorter value is in a result by chance. */
const MIN_PASSED_VALUE = 3;

type Steps = readonly (readonly string[])[];

export interface Procedure {
  readonly task: string;
  readonly steps: Steps;
  readonly fallback: string | null;
}

export function procedureSchema(steps: readonly string[]): z.ZodType<Procedure> {
  return z.object({ task: phrase, steps: listOf(listOf(oneOf(steps), 3), 6), fallback: orNull(sentence) });
}

/** The model names a task and its steps. Code finds the sessions that took them, and sees how those ended. */
export function judgeProcedure(procedure: Procedure, survey: Survey): Proposal {
  const { sessions, grounds, material } = survey;
  const task = oneLine(procedure.task);
  const proposed = procedure.steps.map((step) => unique(step)).filter((step) => step.length > 0);
  const takers = sessions.filter((replay) => verdictOf(replay) && callsOf(proposed, replay));
  const successes = takers.filter((replay) => verdictOf(replay)?.success);
  if (successes.length < MIN_SUCCESS_RATE * takers.length) return { refused: 'Sessions that took its steps failed.' };
  if (successes.length < MIN_SESSIONS) return { refused: REFUSALS.tooFew };
  const isTheirTask = successes.some((replay) => sharedTerms(task, goalOf(replay)?.text ?? '').length > 0);
  if (!isTheirTask || task.length >= MAX_PHRASE || !grounds.knows(task) || grounds.isPlanted(task)) {
    return { refused: 'Its task is not that of the sessions.' };
  }
  const fallback = oneLine(procedure.fallback ?? '');
  const isRecovery =
    fallback !== '' &&
    !grounds.faultOf(fallback) &&
    successes.filter((replay) => recovers(replay, fallback)).length >= MIN_SESSIONS;
  const steps = inSafeOrder(proposed, successes);
  if (unique(steps.flat()).length < 2 && !isRecovery) return { refused: 'One step is no procedure.' };

  const details = { task, steps, fallback: isRecovery ? fallback : undefined };
  const claims = holdingsOf(successes, material.minUsers)
    .filter(({ items }) => items.length >= MIN_SESSIONS)
    .map(
      ({ user, items }): Claim => ({
        kind: 'procedure',
        // The second is the key of the miners' procedure that ends in the same step.
        keys: [JSON.stringify(steps.flat()), ...steps.flat().slice(-1)],
        user,
        text: phrasebookFor(task).procedure(task, steps, details.fallback),
        trust: 'outcome',
        evidence: items.flatMap(citeVerdict),
        entities: steps.flat().filter((step) => material.calls.has(step)),
        procedure: details,
      }),
    );
  return unlessPrivate(claims, [task, details.fallback, ...steps.flat()].join(' '), survey);
}

/** The successful calls by which a session took these steps, if it did. */
function callsOf(steps: Steps, { calls }: Replay): Call[][] | undefined {
  const taken: Call[][] = [];
  for (const step of steps) {
    const after = Math.max(-1, ...taken.flat().map(({ index }) => index));
    const found = step.map((name) => calls.find((call) => call.index > after && !call.failed && stepOf(call) === name));
    if (!found.every(isDefined)) return undefined;
    taken.push(found);
  }
  return taken;
}

/** Calls cannot run side by side if one took a value from another's result. */
function inSafeOrder(steps: Steps, sessions: readonly Replay[]): string[][] {
  const runs = sessions.map((replay) => callsOf(steps, replay) ?? []);
  return steps.flatMap((step, n) => {
    const chained = runs
      .map((run) => run[n] ?? [])
      .find((calls) => calls.some((call) => calls.some((other) => feeds(other, call))));
    return chained ? chained.toSorted((a, b) => a.index - b.index).map((call) => [stepOf(call)]) : [[...step]];
  });
}

function feeds(source: Call, call: Call): boolean {
  const { events } = source.replay;
  const known = events.slice(0, events.indexOf(source.result)).map(wordsOf).join('\n');
  const isPassed = (value: string): boolean =>
    value.length >= MIN_PASSED_VALUE && source.result.text.includes(value) && !known.includes(value);
  return source.index < call.index && call.fields.some(({ value }) => isPassed(String(value)));
}

/** Whether a call failed, and a later one that the fallback speaks of succeeded. */
function recovers({ calls }: Replay, fallback: string): boolean {
  const failure = calls.findIndex(({ failed }) => failed);
  return (
    failure >= 0 &&
    calls
      .slice(failure)
      .some((call) => !call.failed && sharedTerms(fallback, `${call.tool} ${wordsOf(call.request)}`).length > 0)
  );
}
