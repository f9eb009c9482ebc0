import { distance } from 'fastest-levenshtein';
import { maxBy, uniqueBy } from '../collections.js';
import { phrasebookFor } from '../dream/miners/wording/phrasebook.js';
import type { UnknownName } from '../notes/trigger-match.js';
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

function nearestTo(name: string, known: readonly string[]): string | undefined {
  const lettersOf = (word: string): string => word.toLowerCase().replace(/[_-]/g, '');
  const letters = lettersOf(name);
  const shareChanged = (other: string): number =>
    distance(letters, lettersOf(other)) / Math.max(letters.length, lettersOf(other).length);
  const nearest = maxBy(known, (other) => -shareChanged(other));
  return nearest !== undefined && shareChanged(nearest) <= MAX_SHARE_CHANGED ? nearest : undefined;
}
