// What holds wherever a log is cut into parts. The client and the command cut at different sizes, and only the client
// shortens an event that is too large.

import { bytesOf } from './json.js';
import type { Skipped } from './types/logs.js';

/** A log, or some of it, as JSON: later changes to the caller's objects do not reach it. */
export interface Part {
  readonly json: string;
  readonly bytes: number;
  readonly events: number;
  /** The index in the whole log of its first event. */
  readonly first: number;
}

export function partOf(json: string, events: number, first: number): Part {
  return { json, bytes: bytesOf(json), events, first };
}

/** Events with one content and time are told apart by their order in a log. Across a cut, they need ids. */
export class Repeats {
  private readonly seen = new Map<string, { readonly original: number; count: number }>();

  /** For an event that repeats an earlier one: an id, and the index of that one. */
  note(index: number, content: string, at: string): { id: string; original: number } | undefined {
    const earlier = this.seen.get(content);
    if (earlier) return { id: `repeat-${earlier.original}-${++earlier.count}-${at}`, original: earlier.original };
    this.seen.set(content, { original: index, count: 0 });
    return undefined;
  }
}

/** The API counts events from the start of a part, and the caller from the start of the log. */
export function inWholeLog(skip: Skipped, { first }: Part): Skipped {
  const renumber = (text: string): string => text.replace(/^events\[(\d+)\]/, (_, n) => `events[${first + Number(n)}]`);
  return { ...skip, reason: renumber(skip.reason), ...(skip.field && { field: renumber(skip.field) }) };
}

/** Whether a part with these skips was turned down whole. */
export function wasRefused(skipped: readonly Skipped[]): boolean {
  return skipped.some(({ code }) => code === 'invalid_request' || code === 'forbidden');
}
