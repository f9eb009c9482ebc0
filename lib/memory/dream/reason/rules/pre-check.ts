import { z } from 'zod';
import { unique } from '../../../collections.js';
import { canonicalJson } from '../../../json.js';
import type { Citation } from '../../../notes/note.js';
import { type Trigger, triggerSchema } from '../../../notes/trigger.js';
import { oneLine } from '../../../text.js';
import { isPrecise, tryTrigger } from '../../backtest.js';
import type { Claim } from '../../claim.js';
import { verdictOf } from '../../miners/session-story.js';
import { phrasebookFor } from '../../miners/wording/phrasebook.js';
import { holdingsOf } from '../../ownership.js';
import { REFUSALS } from '../../refusals.js';
import type { Call } from '../../replay.js';
import { oneOf, orNull, phrase, sentence } from '../fields.js';
import type { Proposal } from '../proposal.js';
import { MIN_SESSIONS, type Survey, unlessPrivate } from './survey.js';

/** Where most sessions that use a tool fail anyway, a few failures with the trigger show nothing. */
const MAX_FAILURE_RATE_WITHOUT = 0.5;

export interface PreCheck {
  readonly tool: string;
  readonly has: string | null;
  readonly first: string | null;
  readonly text: string;
}

export function preCheckSchema(tools: readonly string[]): z.ZodType<PreCheck> {
  return z.object({ tool: oneOf(tools), has: orNull(phrase), first: orNull(oneOf(tools)), text: sentence });
}

/** A warning before a call. The model names the trigger, and code finds the evidence by backtesting it. */
export function judgePreCheck({ tool, has, first, text: worded }: PreCheck, survey: Survey): Proposal {
  const text = oneLine(worded);
  const trigger: Trigger = { tool, ...(has && { when: [{ has }] }), ...(first && { unlessAfter: first }) };
  const isFirstKnown = !first || (first !== tool && survey.material.calls.has(first));
  if (!(has || first) || !isFirstKnown || !triggerSchema.safeParse(trigger).success)
    return { refused: REFUSALS.badTrigger };
  const refused = survey.grounds.faultOf(text);
  if (refused) return { refused };

  const calls = survey.material.calls.get(tool) ?? [];
  const byOutcome = !isPrecise(tryTrigger(trigger, calls)) || undefined;
  const trial = tryTrigger(trigger, calls, byOutcome);
  if (byOutcome && !(isPrecise(trial) && othersDoBetter(calls, trial.failed))) {
    return { refused: 'Its trigger does not set failures apart from successes.' };
  }
  const words = phrasebookFor(text);
  const claims = holdingsOf(trial.failed, survey.material.minUsers)
    .filter(({ items }) => unique(items.map(({ replay }) => replay)).length >= MIN_SESSIONS)
    .map(
      ({ user, items }): Claim => ({
        kind: 'pitfall',
        keys: [canonicalJson(trigger)],
        user,
        text,
        trust: byOutcome ? 'outcome' : 'tool',
        evidence: items.flatMap((call) => citationsOf(call, byOutcome)),
        trigger,
        fix: first ? words.sentence(words.remedy({ do: 'first', text: first })) : undefined,
        byOutcome,
      }),
    );
  return unlessPrivate(claims, `${text} ${has ?? ''} ${first ?? ''}`, survey);
}

function othersDoBetter(calls: readonly Call[], met: readonly Call[]): boolean {
  const failed = new Set(met.map(({ replay }) => replay));
  const verdicts = unique(calls.map(({ replay }) => replay)).flatMap((replay) =>
    failed.has(replay) ? [] : (verdictOf(replay) ?? []),
  );
  return (
    verdicts.length > 0 &&
    verdicts.filter(({ success }) => !success).length <= MAX_FAILURE_RATE_WITHOUT * verdicts.length
  );
}

function citationsOf(call: Call, byOutcome = false): Citation[] {
  const ending = (byOutcome && verdictOf(call.replay)?.event) || call.result;
  return [call.citeInput(), call.replay.cite(ending)];
}
