/** Words that only colour a sentence, and can stand almost anywhere in it. */
const COLOUR =
  /\b(?:really|actually|just|honestly|definitely|totally|simply|truly|absolutely|completely|quite|also|kind of|sort of|recently|finally|officially|already|particularly|personally|much|very|super) /gi;
const SHORT_FORMS: readonly [RegExp, string][] = [
  [/[’‘]/g, "'"],
  [/[“”]/g, '"'],
  [/\bwon't\b/gi, 'will not'],
  [/\bcan(?:'t|not)\b/gi, 'can not'],
  [/\b(do|does|is|are)nt\b/gi, '$1 not'],
  [/n't\b/gi, ' not'],
  [/'m\b/gi, ' am'],
  [/'re\b/gi, ' are'],
  [/'ve\b/gi, ' have'],
  [/'ll\b/gi, ' will'],
  [/\blet's\b/gi, 'let us'],
];

/** One spelling for the many ways to write a sentence, so that patterns stay short. */
export function plainEnglish(sentence: string): string {
  const spelledOut = SHORT_FORMS.reduce((text, [short, full]) => text.replace(short, full), sentence);
  return spelledOut.replace(/\s+/g, ' ').replace(COLOUR, '');
}
