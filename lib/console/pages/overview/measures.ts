import { decimal, dollars, type Format, percent, signed, whole } from '../../../wording/amounts.js';
import { counted } from '../../../wording/phrases.js';
import type { Figure, PeriodFigures } from '../../api/types.js';

export interface Series {
  readonly name: string;
  of(figures: PeriodFigures): Figure;
}

export interface Measure {
  readonly title: string;
  readonly series: readonly [Series, ...Series[]];
  readonly format: Format;
  /** How several days make one point. A `mean` is weighted by each day's sample. */
  readonly pooled: 'last' | 'sum' | 'mean';
  /** The top of the axis, where there is a natural one. */
  readonly most?: number;
  /** What the headline rests on. */
  basis(total: PeriodFigures): string;
  /** What to do to get the figure. */
  readonly advice: string;
}

const GROWTH: Measure = {
  title: 'Growth',
  pooled: 'last',
  series: [{ name: 'in use', of: ({ memory }) => memory.liveNotes }],
  format: whole,
  basis: ({ memory: { growth } }) =>
    growth.value === null ? 'Notes, counted as each dream ends' : `Notes, ${signed(growth.value)} in this period`,
  advice: 'Notes are counted as each dream ends.',
};

const HIT_RATE: Measure = {
  title: 'Hit rate',
  pooled: 'mean',
  series: [{ name: 'held memory', of: ({ memory }) => memory.injectionHitRate }],
  format: percent,
  most: 1,
  basis: ({ memory }) => `Of ${counted(memory.injectionHitRate.n, 'injection')}`,
  advice: 'Let yours call /v1/inject before a task.',
};

const SUCCESS: Measure = {
  title: 'Success',
  pooled: 'mean',
  series: [
    { name: 'with memory', of: ({ agent }) => agent.withMemory.taskCompletion },
    { name: 'without', of: ({ agent }) => agent.withoutMemory.taskCompletion },
  ],
  format: percent,
  most: 1,
  basis: ({ agent: { withMemory, withoutMemory } }) => {
    const [given, without] = [withMemory.taskCompletion.n, withoutMemory.taskCompletion.n];
    if (given > 0 && without > 0) return `Of ${whole(given)} and ${counted(without, 'session')}. No proof of cause`;
    return `Of ${counted(given + without, 'session')}. None ${given > 0 ? 'went without' : 'had'} memory`;
  },
  advice: 'End sessions with an outcome event, and name the session when you inject.',
};

const CORRECTIONS: Measure = {
  title: 'Corrections',
  pooled: 'mean',
  series: [
    { name: 'a session', of: ({ agent }) => agent.all.corrections },
    { name: 'repeated', of: ({ agent }) => agent.all.repeatedCorrections },
  ],
  format: decimal,
  basis: ({ agent }) => `By users, in ${counted(agent.all.corrections.n, 'session')}`,
  advice: 'Send users’ messages with your logs.',
};

const RECURRING_ERRORS: Measure = {
  title: 'Recurring errors',
  pooled: 'mean',
  series: [{ name: 'a session', of: ({ agent }) => agent.all.recurringErrors }],
  format: decimal,
  basis: ({ agent }) => `Met before, in ${counted(agent.all.recurringErrors.n, 'session')} with tools`,
  advice: 'Send calls and results with your logs.',
};

const SPEND: Measure = {
  title: 'Spend',
  pooled: 'sum',
  series: [{ name: 'on dreams', of: ({ spend }) => spend.costUsd }],
  format: dollars,
  basis: ({ spend }) => counted(spend.tokens.value ?? 0, 'token'),
  advice: 'Dreams cost nothing until you give them a model.',
};

const TOKENS: Measure = {
  ...SPEND,
  series: [{ name: 'tokens', of: ({ spend }) => spend.tokens }],
  format: whole,
  basis: () => 'The model’s price is not known',
};

export function measuresOf({ spend }: PeriodFigures): Measure[] {
  const isUnpriced = spend.costUsd.value === null && Boolean(spend.tokens.value);
  return [GROWTH, HIT_RATE, SUCCESS, CORRECTIONS, RECURRING_ERRORS, isUnpriced ? TOKENS : SPEND];
}
