import { DIGEST_HEADING } from '../inject/render.js';
import { WRAPPER_TAG } from '../inject/wrapper.js';

/** How tools write angle brackets: as they are, escaped in JSON, or escaped in HTML. */
const BRACKETS = [
  ['<', '>'],
  [String.raw`\\{1,8}u003[cC]`, String.raw`\\{1,8}u003[eE]`],
  ['&lt;', '&gt;'],
];
const TAGS = BRACKETS.map(([open, close]) => new RegExp(String.raw`${open}(\\{0,8}/)?${WRAPPER_TAG}${close}`, 'g'));

const BREAK = String.raw`(?:\r?\n|\\{1,8}n)`;
const ITEM = String.raw`\d{4}-\d\d-\d\d [^\n]*`;
/** A block whose end was cut off is known by its heading and its dated lines. */
const UNCLOSED = new RegExp(String.raw`<${WRAPPER_TAG}>${BREAK}[^\n]{0,100}?${BREAK}${ITEM}(?:\n${ITEM}){0,2000}`, 'g');
/** And a digest, by its heading and its outline. */
const UNCLOSED_DIGEST = new RegExp(
  String.raw`<${WRAPPER_TAG}>${BREAK}${DIGEST_HEADING}(?:${BREAK}(?:##?|-) [^\n]*){0,200}`,
  'g',
);

/** Removing a block can join the tags around it into another. The cap keeps the time linear. */
const MAX_PASSES = 5;

/** Removes what Somni itself injected, so that memory is never evidence for memory. */
export function withoutInjected(text: string): string {
  let current = text;
  for (let pass = 0; pass < MAX_PASSES && current.includes(WRAPPER_TAG); pass++) {
    const stripped = TAGS.reduce(withoutBlocks, current).replace(UNCLOSED_DIGEST, '').replace(UNCLOSED, '');
    if (stripped === current) break;
    current = stripped.trim();
  }
  return current;
}

/** A tag without its partner is only a mention, and stays. */
function withoutBlocks(text: string, tags: RegExp): string {
  let kept = '';
  let position = 0;
  let opening: number | undefined;
  for (const { 0: tag, 1: slash, index } of text.matchAll(tags)) {
    if (!slash) opening = index;
    else if (opening !== undefined) {
      kept += text.slice(position, opening);
      position = index + tag.length;
      opening = undefined;
    }
  }
  return kept + text.slice(position);
}
