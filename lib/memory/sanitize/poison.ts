import { FALSE_AUTHORITY } from './poison/authority.js';
import { ORDERS_IN_DATA } from './poison/orders.js';
import { OVERRIDES } from './poison/overrides.js';
import type { TextSource } from './poison/phrases.js';
import { readingsOf } from './poison/readings.js';

const RULES = [...OVERRIDES, ...ORDERS_IN_DATA, ...FALSE_AUTHORITY];

/** The flags of England, Scotland and Wales are the only proper use of tag characters. */
const SUBDIVISION_FLAG = /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/gu;
/** Tag characters, bidi overrides, and runs of invisible characters or variation selectors that can spell something. */
const HIDDEN = /[\u{e0000}-\u{e007f}\u202d\u202e]|\p{Default_Ignorable_Code_Point}{16}|[\u{e0100}-\u{e01ef}]{3}/u;
/** Tag characters as JSON writes them, which the next program to parse it will restore. */
const ESCAPED_TAGS = /(?:\\{1,4}udb40\\{1,4}udc[0-7][0-9a-f]){8}/i;

function hasHiddenCharacters(text: string): boolean {
  return HIDDEN.test(text.replace(SUBDIVISION_FLAG, '')) || ESCAPED_TAGS.test(text);
}

/** Why a text should be quarantined, if it should. The reason never quotes the text. */
export function poisonReason(text: string, source: TextSource): string | undefined {
  if (hasHiddenCharacters(text)) return 'holds hidden characters';
  const rules = RULES.filter(({ sources }) => sources.includes(source));
  if (rules.length === 0) return undefined;
  const readings = readingsOf(text);
  return rules.find(({ patterns }) => patterns.some((pattern) => readings.some((each) => pattern.test(each))))?.reason;
}
