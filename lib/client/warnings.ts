import type { Warning } from './types/context.js';

/** The server strips this element from logs, so that memory is never evidence for memory. */
const TAG = 'somni-memory';
const TAG_START = new RegExp(`[<＜﹤](?=[\\s/／]{0,16}${TAG})`, 'giu');

/** Warnings as a model reads them. Empty when there are none. */
export function renderWarnings(warnings: readonly Warning[], heading = 'Known from earlier sessions:'): string {
  return warnings.length > 0 ? [`<${TAG}>`, heading, ...warnings.map(lineOf), `</${TAG}>`].join('\n') : '';
}

/** Whether a text already gives the fix, be it in the middle of a sentence. */
export function givesFix(text: string, fix = ''): boolean {
  return text.toLowerCase().includes(fix.trim().replace(/\.$/, '').toLowerCase());
}

function lineOf({ text, fix, confirm }: Warning): string {
  const line = `- ${text}${givesFix(text, fix) ? '' : ` Fix: ${fix}`}${confirm ? ' (Ask a person before acting on this.)' : ''}`;
  // Stored text can end neither the line nor the element.
  return line
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(TAG_START, '&lt;');
}
