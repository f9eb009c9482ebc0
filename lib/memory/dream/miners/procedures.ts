import { groupBy, isDefined, maxBy, unique } from '../../collections.js';
import { STOP_WORDS } from '../../inject/text/stop-words.js';
import { termsOf } from '../../inject/text/terms.js';
import { shorten } from '../../text.js';
import type { Claim, Material } from '../claim.js';
import { type Holding, holdingsOf, showable } from '../ownership.js';
import type { Replay } from '../replay.js';
import { goalOf, stepsOf, verdictOf } from './session-story.js';
import { phrasebookFor } from './wording/phrasebook.js';

const MAX_STEPS = 8;
const MIN_SUCCESSES = 2;
/** Among many sessions, a few take the same steps by chance. */
const MIN_SHARE_OF_SUCCESSES = 0.05;
export const MIN_SUCCESS_RATE = 0.75;
const MIN_SHARE_OF_GOALS = 0.25;
const MAX_TASK_WORDS = 8;
const MAX_TASK = 100;
const MAX_GOAL = 500;

interface Run {
  readonly replay: Replay;
  readonly user: string | undefined;
  readonly steps: readonly string[];
  readonly verdict: NonNullable<ReturnType<typeof verdictOf>>;
  readonly goal: string;
}

/** Finds orders of calls that keep succeeding. Of those that end in the same step, it keeps the best. */
export function mineProcedures({ all, minUsers }: Material): Claim[] {
  const runs = all.map(runOf).filter(isDefined);
  const enough = Math.max(MIN_SUCCESSES, MIN_SHARE_OF_SUCCESSES * runs.filter(({ verdict }) => verdict.success).length);
  const proven = [...groupBy(runs, ({ steps }) => JSON.stringify(steps)).values()].flatMap((alike) => {
    const successes = alike.filter(({ verdict }) => verdict.success);
    if (successes.length < MIN_SUCCESS_RATE * alike.length) return [];
    return holdingsOf(successes, minUsers).filter(({ items }) => items.length >= enough);
  });
  const endOf = ({ items }: Holding<Run>): string => items[0].steps.at(-1) ?? '';
  const sharedEnds = new Set(proven.filter(({ user }) => user === undefined).map(endOf));
  const needed = proven.filter((holding) => holding.user === undefined || !sharedEnds.has(endOf(holding)));
  return [...groupBy(needed, (holding) => JSON.stringify([holding.user, endOf(holding)])).values()].flatMap(
    (rivals): Claim | [] => {
      const holding = maxBy(rivals, ({ items }) => items.length) ?? rivals[0];
      const { steps, goal, replay } = holding.items[0];
      const task = taskOf(holding, all);
      // Steps are no use without the task that they are for.
      if (!task) return [];
      return {
        kind: 'procedure',
        keys: [endOf(holding), JSON.stringify(steps)],
        user: holding.user,
        text: phrasebookFor(goal).procedure(
          task,
          steps.map((step) => [step]),
        ),
        trust: 'outcome',
        evidence: holding.items.map(({ replay, verdict }) => replay.cite(verdict.event)),
        entities: unique(replay.calls.map(({ tool }) => tool)).filter((tool) => steps.includes(tool)),
      };
    },
  );
}

function runOf(replay: Replay): Run | undefined {
  const verdict = verdictOf(replay);
  const steps = stepsOf(replay);
  if (!verdict || steps.length < 2 || steps.length > MAX_STEPS) return undefined;
  return { replay, user: replay.user, steps, verdict, goal: goalOf(replay)?.text ?? '' };
}

/** A goal of one of these sessions, if the note may show one; or else words that their goals share, and few others do. */
function taskOf(holding: Holding<Run>, everySession: readonly Replay[]): string | undefined {
  const [whole] = showable(holding, holding.items, ({ goal }) => (goal ? [shorten(goal, MAX_TASK)] : []));
  if (whole) return whole.value;
  const own = new Set(holding.items.map(({ replay }) => replay));
  const others = everySession
    .filter((replay) => !own.has(replay))
    .map((replay) => new Set(termsOf(shorten(goalOf(replay)?.text ?? '', MAX_GOAL))));
  const shared = showable(holding, holding.items, ({ goal }) => phrasesIn(goal));
  const telling = shared
    .map(({ value, witnesses }) => {
      const terms = termsOf(value);
      const rivals = others.filter((goal) => terms.every((term) => goal.has(term))).length;
      const precision = witnesses.length / (witnesses.length + rivals);
      return { value, precision, merit: precision * witnesses.length };
    })
    // Words that other kinds of session open with too do not tell when to take these steps.
    .filter(({ precision }) => precision >= MIN_SUCCESS_RATE);
  const best = maxBy(telling, ({ value, merit }) => merit + value.length / 1000);
  return best && best.merit >= MIN_SHARE_OF_GOALS * holding.items.length ? best.value : undefined;
}

/** Runs of words within a clause that begin and end with a word of substance. */
function phrasesIn(goal: string): string[] {
  const clauses = shorten(goal, MAX_GOAL)
    .toLowerCase()
    .split(/[.,;:!?](?: |$)/);
  const phrases = clauses.flatMap((clause) => {
    const words = clause.split(' ');
    const isEdge = (word = ''): boolean => /^\p{L}+$/u.test(word) && !STOP_WORDS.has(word);
    return words.flatMap((first, start) =>
      Array.from({ length: MAX_TASK_WORDS - 1 }, (_, n) => start + n + 1)
        .filter((end) => isEdge(first) && isEdge(words[end]))
        .map((end) => words.slice(start, end + 1).join(' ')),
    );
  });
  return unique(phrases);
}
