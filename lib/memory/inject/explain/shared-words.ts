import { uniqueBy } from '../../collections.js';
import { partsOf, termsOf } from '../text/terms.js';

interface Word {
  readonly spelling: string;
  readonly terms: readonly string[];
}

/** Turns terms, which are stems, back into the words of a text. */
export function spellerOf(text: string): (terms: ReadonlySet<string>) => string[] {
  const folded = text.normalize('NFKC');
  const wordOf = (spelling: string): Word => ({ spelling, terms: termsOf(spelling) });
  const words = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(folded)]
    .map(({ segment }) => ({ whole: wordOf(segment), parts: partsOf(segment).map(wordOf) }))
    .filter(({ whole }) => whole.terms.length > 0);
  const ownTerms = new Set(termsOf(text));
  return (wanted) => {
    const isWanted = ({ terms }: Word): boolean => terms.length > 0 && terms.every((term) => wanted.has(term));
    const found = words.flatMap(({ whole, parts }) => (isWanted(whole) ? whole : parts.filter(isWanted)));
    const spelled = new Set(found.flatMap(({ terms }) => terms));
    // In a script without spaces a term is a pair of characters, which may be no whole word.
    const pairs = [...wanted].filter((term) => !spelled.has(term) && ownTerms.has(term) && folded.includes(term));
    return [...uniqueBy(found, ({ terms }) => terms[0]).map(({ spelling }) => spelling), ...pairs];
  };
}
