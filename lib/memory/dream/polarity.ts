import { termsOf } from '../inject/text/terms.js';
import { normalized } from '../text.js';

const NEGATION = /\b(?:not|no|never|without|cannot|nor)\b|n['’]t\b|ない|ません/i;
/** These deny as well, with no "not". */
const REJECTING =
  /\b(?:exclud|except|avoid|dislik|hat(?:e|ing)|stop|omit|skip|ignor|leaves? out|lack|only|instead|rather|forbid|prohibit|disabl|false|wrong|un\w{4})|除外|以外|嫌い/i;
/** "Cents, not dollars" says cents, and denies nothing that "cents" does not. Nor does a "No," that answers a turn. */
const CONTRAST = /(?:, (?:and )?not| rather than| instead of) [^.;]*|^no\b[,.!]/gi;
const DISLIKED = /\b(?:hates?|dislikes?|avoids?|do(?:es)?(?: not|n['’]t) (?:like|want)) ((?:(?! and | but )[^,.;])+)/gi;
const OPPOSITES = [
  'before after',
  'above below',
  'over under',
  'more less',
  'first last',
  'on off',
  'min max',
  'minimum maximum',
  'ascending descending',
  'includes? excludes?',
  'starts? ends?',
  'opens? closes?',
].map((pair) => pair.split(' ').map((word) => new RegExp(`\\b${word}\\b`)));

export function withoutContrast(text: string): string {
  return text.replace(CONTRAST, '');
}

export function isNegated(text: string): boolean {
  return NEGATION.test(withoutContrast(text));
}

/** Whether one text denies, and the other has no word that could. */
export function onlyOneDenies(a: string, b: string): boolean {
  return (isNegated(a) && !isNegated(b) && !REJECTING.test(b)) || (isNegated(b) && !isNegated(a) && !REJECTING.test(a));
}

/** Whether they take different sides: before and after, or what is disliked. */
export function areOpposed(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => normalized(withoutContrast(text)));
  const sideOf = (text = '', pair: readonly RegExp[]): string => pair.map((word) => Number(word.test(text))).join('');
  if (OPPOSITES.some((pair) => ['0110', '1001'].includes(sideOf(first, pair) + sideOf(second, pair)))) return true;
  const [mine = [], theirs = []] = [a, b].map((text) =>
    [...text.matchAll(DISLIKED)].flatMap(([, thing = '']) => termsOf(thing)),
  );
  const liked = termsOf(b).filter((term) => !theirs.includes(term));
  return mine.length > 0 && theirs.length > 0 && mine.every((term) => liked.includes(term));
}
