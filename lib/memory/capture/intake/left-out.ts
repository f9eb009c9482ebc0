import type { Finding } from './finding.js';

export const UNFINISHED_LINE = 'unfinished last line';
export const UNKNOWN_VALUE = 'value in no format that Somni reads';

/** How many of each kind of thing were rightly not kept. */
export type LeftOut = Record<string, number>;

export function sumLeftOut(counts: readonly LeftOut[]): LeftOut {
  const sums = new Map<string, number>();
  for (const [what, count] of counts.flatMap(Object.entries)) sums.set(what, (sums.get(what) ?? 0) + count);
  return Object.fromEntries(sums);
}

/** The commonest first. */
export function listLeftOut(leftOut: LeftOut): string {
  return Object.entries(leftOut)
    .sort(([, a], [, b]) => b - a)
    .map(([what, count]) => `${what} (${count.toLocaleString('en-US')})`)
    .join(', ');
}

/** A running agent leaves half a line after whole ones. Half a line and nothing else is broken JSON. */
export function isUnfinishedLine(found: Finding, format: string | undefined): boolean {
  return !('log' in found) && found.cut === 'last line' && found.line !== 1 && format !== undefined;
}
