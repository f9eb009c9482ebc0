import { termsOf } from '../inject/text/terms.js';
import { normalized } from '../text.js';
import { lacksLiteral } from './literals.js';
import { areOpposed, isNegated, withoutContrast } from './polarity.js';

const CHANGE =
  /\b(?:no longer|any ?more|instead|actually|correction|(?:is|are) now|changed?|moved|switched|renamed|replaced|took over|stepped down|used to|stopped)\b|ではなく|変更|変わ/i;
/** Words that only say whose statement it is, or ask for it to be kept. */
const FRAMING = new Set(termsOf('user remember note fyi actually'));
const MIN_OVERLAP = 0.5;

/** The words that carry a statement's content, in order. */
export function gistOf(text: string): string[] {
  return termsOf(text).filter((term) => !FRAMING.has(term));
}

export function sharedTerms(a: string, b: string): string[] {
  const others = new Set(gistOf(b));
  return [...new Set(gistOf(a))].filter((term) => others.has(term));
}

/** The share of the shorter text's words that the other has too. */
export function overlap(a: string, b: string): number {
  const shorter = Math.min(new Set(gistOf(a)).size, new Set(gistOf(b)).size);
  return shorter === 0 ? 0 : sharedTerms(a, b).length / shorter;
}

export function saysChange(text: string): boolean {
  return CHANGE.test(text);
}

/** Whether the words alone show that two statements do not say the same. */
export function differ(a: string, b: string): boolean {
  // A capital at the start marks a name only if a verb follows it, in both.
  const opener = (text: string): string => /^\p{Lu}\p{Ll}+(?= (?:is|was|has|\p{Ll}+s)\b)/u.exec(text)?.[0] ?? '';
  const named = (text: string): string =>
    gistOf(opener(text)).length > 0 && opener(a) && opener(b) ? `, ${text}` : text;
  const eachHasItsOwnValue = lacksLiteral(a, named(b)) && lacksLiteral(b, named(a));
  return isNegated(a) !== isNegated(b) || areOpposed(a, b) || swapRoles(a, b) || eachHasItsOwnValue;
}

/** "Ana reports to Bob" and "Bob reports to Ana": the same words, of which two have changed places around a third. */
export function swapRoles(a: string, b: string): boolean {
  const [first = [], second = []] = [a, b].map((text) => gistOf(withoutContrast(text)));
  const moved = first.flatMap((term, place) => (term === second[place] ? [] : place));
  const [i = 0, j = 0] = moved;
  return (
    first.length === second.length &&
    moved.length === 2 &&
    j - i > 1 &&
    first[i] === second[j] &&
    first[j] === second[i]
  );
}

/** The same words of substance in the same order: safe to merge with no model. */
export function sayTheSame(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => skeletonOf(text).join(' '));
  return gistOf(a).length > 1 && first === second;
}

/** Leaves out only the words that cannot change what is said. "Before", "my" and "always" can. */
function skeletonOf(text: string): string[] {
  const words = normalized(text.replace(/n['’]t\b/g, ' not')).split(' ');
  const kept = words.filter((word) => !/^(?:an?|the|our|all|is|are|really|please|that|just|also|do|does)$/.test(word));
  return kept.flatMap((word) => (termsOf(word).length > 0 ? gistOf(word) : [word]));
}

/** Whether two statements are close enough for the model's word that they say the same. */
export function mayBeTheSame(a: string, b: string): boolean {
  return overlap(a, b) >= MIN_OVERLAP && !differ(a, b) && !shareOnlyTheirSubject(a, b);
}

/** Whether two statements are about the same thing, and not merely about the same person or system. */
export function mayConflict(standing: string, said: string): boolean {
  if (sharedTerms(standing, said).length === 0 || sayTheSame(standing, said)) return false;
  const opening = (text: string): string =>
    normalized(text)
      .replace(/^(?:the|our|my|an?) /, '')
      .split(' ', 2)
      .join(' ');
  const isMarked = saysChange(said) || isNegated(said) !== isNegated(standing);
  return isMarked || opening(standing) === opening(said) || !shareOnlyTheirSubject(standing, said);
}

function shareOnlyTheirSubject(a: string, b: string): boolean {
  const [only, ...more] = sharedTerms(a, b);
  return more.length === 0 && gistOf(a)[0] === only && gistOf(b)[0] === only;
}
