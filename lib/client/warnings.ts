import { clip } from './json.js';
import type { Warning } from './types/context.js';

/** The server strips this element from logs, so that memory is never evidence for memory. */
const TAG = 'somni-memory';
const TAG_START = new RegExp(`[<＜﹤](?=[\\s/／\\p{Cf}]*${[...TAG].join('\\p{Cf}*')})`, 'giu');
/** Characters that hide or reorder text, and halves of one. The two joiners stay: emoji and several scripts need them. */
const INVISIBLE = /(?![\u200c\u200d])[\p{Cf}\p{Cs}]/gu;

/** Warnings as a model reads them. Empty when there are none. */
export function renderWarnings(warnings: readonly Warning[], heading = 'Known from earlier sessions:'): string {
  return renderClipped(warnings, heading, Number.POSITIVE_INFINITY);
}

/** With the words of each warning cut to so many characters. */
export function renderClipped(warnings: readonly Warning[], heading: string, characters: number): string {
  const lines = warnings.map((warning) => lineOf(warning, characters));
  return lines.length > 0 ? [`<${TAG}>`, heading, ...lines, `</${TAG}>`].join('\n') : '';
}

/** Whether a text already gives the fix, be it in the middle of a sentence. */
export function givesFix(text: string, fix = ''): boolean {
  return text.toLowerCase().includes(fix.trim().replace(/\.$/, '').toLowerCase());
}

function lineOf({ text, fix, confirm }: Warning, characters: number): string {
  const words = oneLine(givesFix(text, fix) ? text : `${text} Fix: ${fix}`);
  return `- ${clip(words, characters)}${confirm ? ' (Ask a person before acting on this.)' : ''}`;
}

/** Stored text can end neither the line nor the element. */
function oneLine(text: string): string {
  return text
    .replace(INVISIBLE, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(TAG_START, '&lt;');
}
