import { z } from 'zod';
import { isDefined } from '../../../collections.js';
import { EPISODE_PARTS } from '../../../notes/note.js';
import { wordsOf } from '../../../sanitize/sanitizer.js';
import { normalized, oneLine, shorten } from '../../../text.js';
import { gistOf, sharedTerms } from '../../likeness.js';
import { attemptOf, isRemarkable, MAX_GOAL } from '../../miners/episodes.js';
import { phrasebookFor } from '../../miners/wording/phrasebook.js';
import type { Replay } from '../../replay.js';
import { MAX_PHRASE, orNull, phrase, sentence } from '../fields.js';
import { Grounds } from '../grounds.js';
import type { Proposal } from '../proposal.js';

export const episodeSchema = z.object({
  goal: orNull(phrase),
  input: orNull(phrase),
  action: orNull(phrase),
  failure: orNull(phrase),
  correction: orNull(phrase),
  result: orNull(phrase),
  lesson: orNull(sentence),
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
  if (sharedTerms(lesson, goal.text).length === new Set(gistOf(lesson)).size)
    return { refused: 'Its lesson only repeats the task.' };

  const parts = EPISODE_PARTS.map((part) => [part, oneLine(told[part] ?? '')] as const);
  const isSound = ([part, text]: (typeof parts)[number]): boolean =>
    part === 'lesson' ||
    (text !== '' &&
      text.length < MAX_PHRASE &&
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
        evidence: [goal, ending, remark].filter(isDefined).map((event) => replay.cite(event, wordsOf(event))),
        episode: Object.fromEntries(parts.filter(isSound)),
      },
    ],
  };
}
