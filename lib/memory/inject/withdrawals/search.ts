import { chunks, maxBy, unique, uniqueBy } from '../../collections.js';
import { MAX_SEARCH_TERMS, type SearchFilter, type SearchIndex } from '../../ports/search-index.js';
import { hashKey } from '../../scope.js';
import type { MemoryDocument, Payload } from '../documents.js';
import type { Changes } from './read.js';

const CHANGE_TERM = 'change:';
/** A reader with no more changes than this gets them all, with no search by name. */
const CHANGES_A_SEARCH = 48;
const MAX_SEARCHES = 4;

/** The terms that find a passage as one that changes something, and by the name of what it changes. */
export function changeTermsOf({ withdraws, sets }: Changes): string[] {
  const names = [...withdraws.map(({ thing }) => thing), ...sets.flatMap(({ subject, value }) => [subject, value])];
  const keys = [
    ...names.map((terms) => maxBy(terms, ({ length }) => length) ?? ''),
    ...sets.map(({ topic }) => hashKey(topic)),
  ];
  return unique(['', ...keys]).map((key) => CHANGE_TERM + key);
}

/** The changes within reach: all of them, or, when there are too many for that, none. */
export async function fewChanges(
  index: SearchIndex,
  within: SearchFilter['within'],
): Promise<MemoryDocument[] | 'too many'> {
  const filter = { within, kinds: ['passage'] };
  const { found, total } = await index.readByTerms<Payload>(filter, [CHANGE_TERM], CHANGES_A_SEARCH);
  return total > CHANGES_A_SEARCH ? 'too many' : found;
}

/** The changes that name something in these documents. When not all terms can be asked, the first documents' are. */
export function changesAbout(
  index: SearchIndex,
  within: SearchFilter['within'],
  documents: readonly Pick<MemoryDocument, 'terms'>[],
): Promise<MemoryDocument[]> {
  const keys = unique(documents.flatMap(({ terms }) => terms)).flatMap((term) => {
    if (term.startsWith(CHANGE_TERM)) return term === CHANGE_TERM ? [] : term;
    return isWord(term) ? CHANGE_TERM + term : [];
  });
  return holdersOf(index, { within, kinds: ['passage'] }, keys);
}

/** The facts and preferences that have any of the words among these terms. */
export function notesNaming(
  index: SearchIndex,
  within: SearchFilter['within'],
  terms: readonly string[],
): Promise<MemoryDocument[]> {
  return holdersOf(index, { within, kinds: ['fact', 'preference'] }, terms.filter(isWord));
}

function isWord(term: string): boolean {
  return !term.includes(':');
}

async function holdersOf(
  index: SearchIndex,
  filter: SearchFilter,
  terms: readonly string[],
): Promise<MemoryDocument[]> {
  const searches = chunks(unique(terms), MAX_SEARCH_TERMS).slice(0, MAX_SEARCHES);
  const answers = await Promise.all(searches.map((some) => index.readByTerms<Payload>(filter, some, CHANGES_A_SEARCH)));
  return uniqueBy(
    answers.flatMap(({ found }) => found),
    ({ id }) => id,
  );
}
