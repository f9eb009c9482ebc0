import { once } from '../../../once.js';
import { compact, type Detector, type Finding, findAll, findingAt, matchAt } from '../detector.js';
import { LEADING_TYPES, NUMBER_LAST_TYPES, TRAILING_TYPES } from '../street-words.js';

function anyOf(...lists: string[]): string {
  return `(?:${lists.join(' ').replaceAll(' ', '|')})`;
}

function inEitherCase(list: string): string {
  return anyOf(
    list.toLowerCase(),
    list.replace(/(?<=^| )./g, (initial) => initial.toUpperCase()),
  );
}

const WORD_END = String.raw`(?![\p{L}\d])`;
const NAME = String.raw`\p{Lu}[\p{L}'’-]{0,24}`;
const PARTICLE = "(?:(?:d[aeiou]s?|del(?:l[aeo])?|degli|la|las|les?|los|van|von|der|of|upon) |[dl]['’])";
const NAMES = String.raw`${PARTICLE}{0,2}${NAME}(?:(?:(?<= \p{L}{1,2})\.)? ${PARTICLE}{0,2}${NAME}){0,3}`;
const HOUSE = String.raw`\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?${WORD_END}(?![.,:]\d)`;
const HOUSES = `${HOUSE}(?: ${HOUSE})?`;
const TRAILING = anyOf(TRAILING_TYPES, TRAILING_TYPES.toUpperCase(), 'street avenue road st ave rd');
const LEADING = String.raw`${inEitherCase(LEADING_TYPES)}(?<!via|plaza|largo)\.?`;
const UNIT = String.raw`(?:(?:[Aa]pt|[Aa]partment|[Ss]uite|Ste|Unit|Flat|Floor|Room)\.? #?|#)\d{1,5}[A-Za-z]?${WORD_END}`;

const STREETS = [
  String.raw`${HOUSES},? (?:(?:${NAME}\.?|\d{1,3}(?:st|nd|rd|th)) ){1,4}${TRAILING}${WORD_END}(?: (?:[NS][EW]?|[EW])${WORD_END})?`,
  `${HOUSE} (?!(?:the|a|an|of|on|in|per|miles?|km|minutes?|hours?|days?) )[a-z]{3,20} (?:street|avenue|ave|blvd)${WORD_END}`,
  `${HOUSES},? ${LEADING} ${NAMES}(?: ${HOUSE})?`,
  `${LEADING} ${NAMES},? ${HOUSE}`,
  String.raw`(?:${HOUSE} )?(?:${NAME} ){0,2}${NAME}(?<=\p{L}{3})(?:${anyOf(NUMBER_LAST_TYPES)}| ${inEitherCase(NUMBER_LAST_TYPES)}| u(?=\.))\.? ${HOUSE}`,
  String.raw`(?:P\.? ?O\.? Box|Postfach|Postbus) \d{1,6}${WORD_END}`,
  String.raw`(?:PSC|CMR|Unit) \d{1,5},? Box \d{1,5}${WORD_END}`,
  // Any name will do for a street when a unit follows it.
  String.raw`(?:${HOUSES} ${NAMES}(?: ${HOUSE})?|${NAMES} ${HOUSE})(?=\.?,?\s{1,3}(?:Apt|Suite)\.? \d)`,
];
const START = String.raw`(?:(?<![\p{L}\d_$#:./-])|(?<=\\n))`;
// Built at first use: they take milliseconds to parse, and a hook's short text seldom has the hint.
const STREET = once(
  () => new RegExp(String.raw`${START}(?=[\p{Lu}\d]|${LEADING} )(?:${UNIT},? )?(?:${STREETS.join('|')})`, 'gu'),
);
/** Any name will do, too, after words that announce an address. */
const ANNOUNCED = once(
  () =>
    new RegExp(
      String.raw`(?:[Aa]ddress(?: ?\d|\sis)?["']?:?|[Ss]treet["']?:|(?:[Ll]iv(?:es?|ed|ing)|resides?|located) (?:at|on)|(?:[Ss]hip|[Dd]eliver|[Mm]ail|moved?)(?:p?ed)?(?: it)? to)\s{1,3}["']?(${HOUSES},? ${NAMES}(?: ${HOUSE})?)`,
      'gu',
    ),
);

/** One of these is in every match of the two above. It spares them on text such as `make test 2>&1`. */
const STREET_WORD = new RegExp(
  [
    ` ${anyOf(TRAILING_TYPES)}(?![a-z])`,
    String.raw`(?:(?<![a-z])|\\n)${anyOf(LEADING_TYPES)}\.? `,
    String.raw`(?:${anyOf(NUMBER_LAST_TYPES)}| u|box|postfach|postbus|apt|suite)\.? \d`,
    String.raw`address|street|\s(?:at|on|to)\s{1,3}["']?\d`,
  ].join('|'),
  'i',
);

const GAP = String.raw`(?:\.?,? {0,2}(?:\r?\n|\\n){1,2} {0,4}|\.?, {0,2}| {1,2})`;
const POSTCODE = String.raw`(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4,6}(?:-\d{3,4})?|\d{2}-\d{3}|\d{3} \d{2})${WORD_END}(?![-.:/]\d)`;
const UNIT_AFTER = once(() => new RegExp(String.raw`(?:${GAP}|\. )${UNIT}`, 'uy'));
/** Without a postcode, the words after a street cannot be told from the rest of the sentence. */
const LOCALITY = once(
  () => new RegExp(`(?:${GAP}${NAMES}(?:,|(?=\\s|\\\\n))){1,3}${GAP}?${POSTCODE}|${GAP}${POSTCODE} ${NAMES}`, 'uy'),
);

function addressFrom(text: string, start: number, streetEnd: number): Finding {
  const unitEnd = streetEnd + (matchAt(text, UNIT_AFTER(), streetEnd)?.[0].length ?? 0);
  const end = unitEnd + (matchAt(text, LOCALITY(), unitEnd)?.[0].length ?? 0);
  const written = text.slice(start, end);
  return findingAt(start, written, compact(written.replaceAll('\\n', ' ')));
}

export const streetAddress: Detector = {
  category: 'address',
  hint: /\d[A-Za-z]?,? (?:\p{Lu}|\d+[a-z]{2} |\p{Ll}+\.? [\p{Lu}dlsab])|[\p{L}.],? \d/u,
  find: (text) =>
    !STREET_WORD.test(text)
      ? []
      : [
          ...findAll(text, STREET(), ({ 0: street, index }) => addressFrom(text, index, index + street.length)),
          ...findAll(text, ANNOUNCED(), ({ 0: whole, 1: street = '', index }) =>
            addressFrom(text, index + whole.length - street.length, index + whole.length),
          ),
        ],
};
