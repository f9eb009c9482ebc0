import { distance } from 'fastest-levenshtein';
import { maxBy, uniqueBy } from '../collections.js';
import { phrasebookFor } from '../dream/miners/wording/phrasebook.js';
import type { Pitfall } from '../notes/pitfall-store.js';
import { toPhrase } from '../notes/tokens.js';
import type { CallView, UnknownName } from '../notes/trigger-match.js';
import { shorten } from '../text.js';

const NAMES_TOLD = 3;
const MAX_NAME = 60;
/** A name that differs in more of its letters than this is no suggestion. */
const MAX_SHARE_CHANGED = 0.45;

/** A note on guessed names cannot know which one a call will guess, so its warning adds that. */
export function withUnknownNames(text: string, unknown: readonly UnknownName[]): string {
  const told = uniqueBy(unknown, ({ name }) => name)
    .slice(0, NAMES_TOLD)
    .map(({ name, known }) => ({ name: shorten(name, MAX_NAME), known }))
    .map(({ name, known }) => phrasebookFor(text).unknownName(name, nearestTo(name, known)));
  return text + told.join('');
}

/** Advice on guessed names adds nothing when each of the call's has a pitfall of its own among those that it met. */
export function repeatsOthers({ action, test }: Pitfall, met: readonly Pitfall[], call: CallView): boolean {
  const unknown = action === 'block' ? [] : test.unknownIn(call);
  if (unknown.length === 0) return false;
  const conditions = met.filter((other) => other.test !== test).flatMap(({ trigger }) => trigger.when ?? []);
  const named = new Set(conditions.flatMap(({ has = [], hasAny = [] }) => [has, hasAny].flat()).flatMap(toPhrase));
  return unknown.every(({ name }) => named.has(name.toLowerCase()));
}

function nearestTo(name: string, known: readonly string[]): string | undefined {
  const lettersOf = (word: string): string => word.toLowerCase().replace(/[_-]/g, '');
  const letters = lettersOf(name);
  const shareChanged = (other: string): number =>
    distance(letters, lettersOf(other)) / Math.max(letters.length, lettersOf(other).length);
  const nearest = maxBy(known, (other) => -shareChanged(other));
  return nearest !== undefined && shareChanged(nearest) <= MAX_SHARE_CHANGED ? nearest : undefined;
}
