import { passesMod97 } from '../checksums.js';
import { type Detector, type Finding, findAll, findingAt, textBefore } from '../detector.js';

const COUNTRIES_BY_LENGTH: Readonly<Record<number, string>> = {
  15: 'NO',
  16: 'BE',
  18: 'DK FI FO GL NL SD',
  19: 'MK SI',
  20: 'AT BA EE KZ LT LU MN XK',
  21: 'CH HR LI LV',
  22: 'BG BH CR DE GB GE IE ME RS VA',
  23: 'AE GI IL IQ OM TL',
  24: 'AD CZ ES MD PK RO SA SE SK TN VG',
  25: 'LY PT ST',
  26: 'IS TR',
  27: 'FR GR IT MC MR SM',
  28: 'AL AZ BY CY DO GT HU LB PL SV',
  29: 'BR EG PS QA UA',
  30: 'JO KW MU',
  31: 'MT SC',
  32: 'LC',
  33: 'RU',
};

// Exact lengths show where a spaced IBAN ends, and keep hashes from passing by chance.
const SHAPES = Object.entries(COUNTRIES_BY_LENGTH).map(
  ([length, countries]) => String.raw`(?:${countries.replaceAll(' ', '|')})\d\d(?:[ -]?[a-z\d]){${Number(length) - 4}}`,
);
const CANDIDATE = new RegExp(String.raw`(?:\b|(?<=\\n))(?=[a-z]{2}\d\d)(?:${SHAPES.join('|')})\b`, 'gi');

function ibanAt({ 0: written, index, input }: RegExpExecArray): Finding | undefined {
  const identity = written.replace(/[ -]/g, '').toUpperCase();
  const isLabelled = /\biban\b/i.test(textBefore(input, index, 24));
  return isLabelled || passesMod97(identity) ? findingAt(index, written, identity) : undefined;
}

export const iban: Detector = {
  category: 'account',
  hint: /[a-z]{2}\d\d/i,
  find: (text) => findAll(text, CANDIDATE, ibanAt),
};
