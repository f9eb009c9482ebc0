import { z } from 'zod';
import { isDefined, uniqueBy } from '../../../collections.js';
import { EPISODE_PARTS } from '../../../notes/note.js';
import { isType } from '../../../sanitize/evidence.js';
import { normalized, oneLine, shorten } from '../../../text.js';
import { gistOf, sharedTerms } from '../../likeness.js';
import { attemptOf, isRemarkable, MAX_GOAL } from '../../miners/episodes.js';
import { phrasebookFor } from '../../miners/wording/phrasebook.js';
import { REFUSALS } from '../../refusals.js';
import type { Replay } from '../../replay.js';
import { MAX_TEXT, orNull, sentence } from '../fields.js';
import { Grounds } from '../grounds.js';
import type { Proposal } from '../proposal.js';
import { onlyRepeatsTask } from './reading.js';

const MAX_PART = 60;
/** A lesson with this share of a call's or a turn's words, and this many at least, repeats it. */
const SHARE_OF_A_REPEAT = 0.8;
const WORDS_OF_A_REPEAT = 5;
const part = orNull(z.string().meta({ maxLength: MAX_PART }));

/** The lesson is first, before a small model has wandered off in the rest. */
export const episodeSchema = z.object({
  lesson: orNull(sentence),
  goal: part,
  input: part,
  action: part,
  failure: part,
  correction: part,
  result: part,
});

/** A success with no failed call, correction or mark teaches nothing by itself. */
export function hasEpisode(replay: Replay): boolean {
  const attempt = attemptOf(replay);
  return (
    attempt !== undefined &&
    (!attempt.success ||
      isRemarkable(attempt) ||
      replay.head.denied.length > 0 ||
      replay.calls.some(({ failed }) => failed))
  );
}

/** Code says what the goal was and whether it failed, from the events. The model says what to learn from it. */
export function judgeEpisode(told: z.infer<typeof episodeSchema>, replay: Replay): Proposal | undefined {
  const attempt = attemptOf(replay);
  const lesson = oneLine(told.lesson ?? '');
  if (!attempt || !lesson) return undefined;
  const { goal, ending, remark, success } = attempt;
  const grounds = new Grounds(replay.events);
  const refused = grounds.faultOf(lesson);
  if (refused) return { refused };
  if (onlyRepeatsTask(lesson, replay)) return { refused: REFUSALS.onlyTheTask };
  if (!success && repeatsTheAgent(lesson, replay, remark !== undefined))
    return { refused: 'Its lesson offers the path that failed.' };

  const parts = EPISODE_PARTS.map((name) => [name, oneLine(told[name] ?? '')] as const);
  // A part of exactly the limit was cut off by a server that enforces it.
  const isSound = ([name, text]: (typeof parts)[number]): boolean =>
    name === 'lesson' ||
    (text !== '' &&
      text.length !== MAX_PART &&
      text.length < MAX_TEXT &&
      grounds.knows(text) &&
      grounds.bearsOut(text) &&
      !grounds.isPlanted(text));
  return {
    claims: [
      {
        kind: 'episode',
        keys: [normalized(goal.text)],
        user: replay.user,
        text: phrasebookFor(goal.text).episode({ goal: shorten(goal.text, MAX_GOAL), failed: !success }),
        trust: 'outcome',
        evidence: [goal, ending, remark].filter(isDefined).map((event) => replay.cite(event)),
        episode: Object.fromEntries(uniqueBy(parts.filter(isSound), ([, text]) => text)),
      },
    ],
  };
}

/** A small model takes the query that gave a wrong answer, or what the agent wrongly claimed, and passes it on as advice. */
function repeatsTheAgent(lesson: string, { calls, events }: Replay, wasCorrected: boolean): boolean {
  const lastCall =
    calls
      .at(-1)
      ?.fields.map(({ value }) => value)
      .join(' ') ?? '';
  // After a correction, the agent may have put the lesson into words itself.
  const claims = wasCorrected ? [] : events.filter(isType('assistant')).map(({ text }) => text);
  return [lastCall, ...claims].some((own) => {
    const fewer = Math.min(new Set(gistOf(own)).size, new Set(gistOf(lesson)).size);
    return sharedTerms(lesson, own).length >= Math.max(WORDS_OF_A_REPEAT, SHARE_OF_A_REPEAT * fewer);
  });
}
