import { groupBy } from '../../collections.js';
import { type Estimate, estimate, type Stratum } from './interval.js';
import { type Stage, sumOf } from './stages.js';

export const VERDICTS = ['harms', 'helps', 'unclear', 'not enough data'] as const;

const ALPHA = 0.05;
/** Shared out among all the later starts that a trial will ever have. */
const ALPHA_OF_LATER_STARTS = 0.02;

/** What a trial shows so far. */
export interface Finding extends Stratum {
  /** What the sessions without it had. With no holdout, those that had it as guidance are set against the others. */
  readonly control: 'withheld' | 'advice';
  readonly since?: string;
  readonly estimate?: Estimate;
  readonly verdict: (typeof VERDICTS)[number];
}

/** Of the whole trial; or of its latest stages, when the note has turned harmful and its past would hide that. */
export function findingOf(stages: readonly Stage[]): Finding {
  const control = stages.at(-1)?.holdout === 0 ? 'advice' : 'withheld';
  const whole = compare(stages, control, ALPHA);
  if (whole.verdict === 'harms') return whole;
  const later = stages
    .slice(1)
    .map(({ ordinal }, n) => compare(stages.slice(n + 1), control, ALPHA_OF_LATER_STARTS / (ordinal * (ordinal + 1))));
  return later.find(({ verdict }) => verdict === 'harms') ?? whole;
}

function compare(stages: readonly Stage[], control: Finding['control'], alpha: number): Finding {
  const chanceOf = ({ holdout, share }: Stage): number => (control === 'withheld' ? holdout : 1 - share);
  const split = stages.filter((stage) => chanceOf(stage) > 0 && chanceOf(stage) < 1);
  const sidesOf = (some: readonly Stage[]): Stratum => ({
    with: sumOf(some.flatMap(({ advice, guidance }) => (control === 'withheld' ? [advice, guidance] : guidance))),
    without: sumOf(some.map((stage) => stage[control])),
  });
  const found = estimate([...groupBy(split, chanceOf).values()].map(sidesOf), alpha);
  return { control, since: split[0]?.since, ...sidesOf(split), estimate: found, verdict: verdictOn(found) };
}

function verdictOn(found: Estimate | undefined): Finding['verdict'] {
  if (!found) return 'not enough data';
  if (found.high < 0) return 'harms';
  return found.low > 0 ? 'helps' : 'unclear';
}

/** Its figures, as one sentence. */
export function figuresOf({ control, estimate: found, ...sides }: Finding): string {
  const [given, other] = control === 'withheld' ? ['with it', 'without it'] : ['with it as guidance', 'as advice'];
  const counts = `${sides.with.successes} of ${sides.with.sessions} sessions succeeded ${given}, and ${sides.without.successes} of ${sides.without.sessions} ${other}`;
  if (!found) return `${counts}.`;
  return `${counts}: ${points(found.difference)} points (interval ${points(found.low)} to ${points(found.high)}).`;
}

/** A difference of rates in percentage points, with its sign. */
function points(difference: number): string {
  return `${difference < 0 ? '-' : '+'}${Math.abs(100 * difference).toFixed(1)}`;
}
