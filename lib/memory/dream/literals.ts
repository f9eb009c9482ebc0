import { termsOf } from '../inject/text/terms.js';
import { normalized } from '../text.js';
import { withoutContrast } from './polarity.js';

const TOKEN = /[\p{sc=Latin}\d_]+(?:[.\-/:][\p{sc=Latin}\d_]+)*/gu;
const THOUSANDS = /(?<=\d),(?=\d{3}\b)/g;
const CODE_LIKE = /[\d_]|\p{Ll}\p{Lu}|\w\w\.\w\w/u;
const UNITS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const CALENDAR =
  'january february march april june july august september october november december monday tuesday wednesday thursday friday saturday sunday'.split(
    ' ',
  );

/** Numbers, identifiers and names, in lower case: what a rewording must not alter. */
export function literalsOf(text: string): string[] {
  const plain = text.replace(THOUSANDS, '');
  return [...plain.matchAll(TOKEN)]
    .filter(({ 0: token, index }) => {
      const opensSentence = /(?:^|[.!?:"“(\n]\s*)$/.test(plain.slice(Math.max(0, index - 3), index));
      return CODE_LIKE.test(token) || (!opensSentence && /^\p{Lu}./u.test(token));
    })
    .map(([token]) => token.toLowerCase());
}

/** Tells whether a text holds a literal, also in another spelling: "Fridays", "Fri", "ninety", `orders` and `amount`. */
export function holderOfLiterals(text: string): (literal: string) => boolean {
  const plain = text.replace(THOUSANDS, '').replaceAll('\\n', ' ');
  const words = ` ${normalized(plain)} `;
  const terms = new Set(termsOf(plain));
  const holds = (literal: string): boolean =>
    spellingsOf(literal).some((spelling) => words.includes(` ${spelling} `)) ||
    (/^\p{L}+$/u.test(literal) && termsOf(literal).some((term) => terms.has(term)));
  // A column with its table, or "30-day", joins things that may stand apart. A date, a decimal or an address does not.
  const partsOf = (literal: string): string[] =>
    /^[a-z_]\w*\.[a-z_]\w{3,}$|^\d+-[a-z]+$/.test(literal) ? literal.split(/[.-]/) : [literal];
  return (literal) => holds(literal) || partsOf(literal).every(holds);
}

/** Whether `from` states a literal that `text` does not hold. */
export function lacksLiteral(text: string, from: string): boolean {
  return !literalsOf(withoutContrast(from)).every(holderOfLiterals(text));
}

function spellingsOf(literal: string): string[] {
  const number = /^\d\d?$/.test(literal) ? Number(literal) : Number.NaN;
  const tens = [TENS[Math.floor(number / 10) - 2], number % 10 > 0 && UNITS[number % 10]].filter(Boolean).join(' ');
  const other = CALENDAR.includes(literal) ? literal.slice(0, 3) : (UNITS[number] ?? tens);
  return [normalized(literal), other].filter(Boolean);
}
