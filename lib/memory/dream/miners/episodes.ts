import { compareText, groupBy, isDefined } from '../../collections.js';
import type { Citation } from '../../notes/note.js';
import { isDenial } from '../../sanitize/dialogue.js';
import { type EventOf, type EvidenceEvent, isType } from '../../sanitize/evidence.js';
import { normalized, oneLine, shorten } from '../../text.js';
import type { Claim, Material } from '../claim.js';
import type { Replay } from '../replay.js';
import { spelledOut } from './call-text.js';
import { goalOf, stepsOf, verdictOf } from './session-story.js';
import { code } from './wording/code.js';
import { phrasebookFor } from './wording/phrasebook.js';

export const MAX_GOAL = 200;
const MAX_REMARK = 160;
const MAX_ANSWER = 60;
const MAX_COMMAND = 120;
const MAX_STEPS = 5;

/** One session's go at a goal. */
interface Attempt {
  readonly replay: Replay;
  readonly goal: EventOf<'user'>;
  readonly success: boolean;
  /** The event that tells how it went. */
  readonly ending: EvidenceEvent;
  readonly expected?: string;
  readonly remark?: EvidenceEvent;
}

/**
 * Tells what came of a goal, once however often it was tried. A failure with nothing to learn from it makes no note,
 * nor does a success that nobody remarked on.
 */
export function mineEpisodes({ fresh, all }: Material): Claim[] {
  const attempts = all.map(attemptOf).filter(isDefined);
  attempts.sort((a, b) => compareText(a.ending.at, b.ending.at));
  const byGoal = groupBy(attempts, ({ replay, goal }) => JSON.stringify([replay.user, normalized(goal.text)]));
  return [...byGoal.values()]
    .filter((tries) => tries.some(({ replay }) => fresh.includes(replay)))
    .flatMap(episodeClaims);
}

export function attemptOf(replay: Replay): Attempt | undefined {
  const { events, head } = replay;
  const goal = goalOf(replay);
  const verdict = verdictOf(replay);
  const denial =
    head.denied.length > 0 ? events.filter(isType('user')).findLast(({ text }) => isDenial(text)) : undefined;
  const ending = verdict?.event ?? denial;
  if (!goal || !ending) return undefined;
  const remarks = events.filter((event) => (event.type === 'feedback' || event.type === 'outcome') && event.text);
  const expected = events.filter(isType('outcome')).findLast((outcome) => outcome.expected)?.expected;
  return { replay, goal, success: verdict?.success ?? false, ending, expected, remark: remarks.at(-1) ?? denial };
}

function episodeClaims(tries: readonly [Attempt, ...Attempt[]]): Claim[] {
  const failures = tries.filter(({ success }) => !success);
  const failure = failures.findLast(({ expected, remark }) => expected ?? remark) ?? failures.at(-1);
  const success = tries.findLast((attempt) => attempt.success);
  const told = failure ?? tries.findLast(isRemarkable);
  if (!told) return [];
  const worked =
    success && (failure?.expected ? lastCommand(success) : (lastCommand(success) ?? stepsText(success, failure)));
  const remark = told.remark && 'text' in told.remark ? told.remark.text : undefined;
  if (failure && !failure.expected && !remark && !worked) return [];
  const answer = failure?.replay.events.findLast(isType('assistant'))?.text ?? '';
  const text = phrasebookFor(told.goal.text).episode({
    goal: shorten(told.goal.text, MAX_GOAL),
    failed: failure !== undefined,
    answer:
      answer.length <= MAX_ANSWER && !/\b(?:is|are|was|were)\b/.test(answer)
        ? oneLine(answer).replace(/\.$/, '')
        : undefined,
    expected: failure?.expected && shorten(failure.expected, MAX_REMARK),
    remark: remark && shorten(remark, MAX_REMARK),
    worked,
  });
  return [
    {
      kind: 'episode',
      keys: [normalized(told.goal.text)],
      user: told.replay.user,
      text,
      trust: 'outcome',
      evidence: tries.flatMap(citations),
    },
  ];
}

export function isRemarkable({ replay }: Attempt): boolean {
  return replay.events.some((event) => event.important || event.type === 'feedback');
}

function lastCommand({ replay }: Attempt): string | undefined {
  const last = replay.calls.findLast((call) => !call.failed);
  const command = last && spelledOut(last, MAX_COMMAND);
  return command && code(command);
}

/** The steps of a success, unless the failure took them all too. */
function stepsText(success: Attempt, failure: Attempt | undefined): string | undefined {
  const [worked, failed] = [success, failure].map((attempt) => attempt && stepsOf(attempt.replay));
  const isTelling = worked && worked.length <= MAX_STEPS && worked.some((step) => !failed?.includes(step));
  return isTelling ? worked.map(code).join(' → ') || undefined : undefined;
}

function citations({ replay, goal, ending, remark }: Attempt): Citation[] {
  return [goal, ending, remark].filter(isDefined).map((event) => replay.cite(event));
}
