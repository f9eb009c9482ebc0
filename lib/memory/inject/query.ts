import { unique } from '../collections.js';
import { datesIn } from './text/dates.js';
import { termsOf } from './text/terms.js';

const MAX_TASK_CHARACTERS = 4000;
const MAX_TERMS = 64;
/** A task with fewer terms ("do that again") leans on the turns before it. */
const SELF_CONTAINED_TERMS = 3;
const RECENT_TURNS = 2;
const RECENT_WEIGHT = 0.3;

/** What a task asks for, in the forms that the searches take. */
export interface Query {
  /** As much of the task, and of the recent turns, as was read. */
  readonly task: string;
  readonly lately: string;
  /** Each term, with its weight: 1 for the task's own, less for those of recent turns. */
  readonly terms: ReadonlyMap<string, number>;
  /** The sum of the terms' weights. */
  readonly weight: number;
  readonly dates: readonly string[];
  /** Whether it asks about a time and little else, as "What happened yesterday?" does. */
  readonly onlyAboutTime: boolean;
  /** The text to embed. */
  readonly meaning: string;
}

export function queryOf(task: string, recent: readonly string[], now: number): Query {
  const text = ends(task);
  const dates = datesIn(text, now);
  const own = unique(termsOf(text));
  const lately = ends(recent.slice(-RECENT_TURNS).reverse().join('\n'));
  const leans = own.length < SELF_CONTAINED_TERMS;
  const terms = new Map(longest(own, MAX_TERMS).map((term) => [term, 1]));
  for (const term of termsOf(lately))
    if (terms.size < MAX_TERMS && !terms.has(term)) terms.set(term, leans ? 1 : RECENT_WEIGHT);
  return {
    task: text,
    lately,
    terms,
    weight: [...terms.values()].reduce((sum, each) => sum + each, 0),
    dates: dates.terms.slice(0, MAX_TERMS),
    onlyAboutTime: dates.terms.length > 0 && termsOf(dates.rest).length <= 1,
    meaning: (leans ? `${text}\n${lately}` : text).trim(),
  };
}

/** The request in a long task is at its start or its end; what was pasted lies between. */
function ends(text: string): string {
  if (text.length <= MAX_TASK_CHARACTERS) return text;
  return `${text.slice(0, MAX_TASK_CHARACTERS / 2)}\n${text.slice(-MAX_TASK_CHARACTERS / 2)}`.toWellFormed();
}

function longest(terms: string[], count: number): string[] {
  return terms.toSorted((a, b) => b.length - a.length).slice(0, count);
}
