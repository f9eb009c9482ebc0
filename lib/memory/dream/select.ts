import { evidenceBytes, type SessionHead } from '../capture/session.js';
import { DAY, isoTime } from '../ports/clock.js';
import { isDenial } from '../sanitize/dialogue.js';
import type { EvidenceEvent } from '../sanitize/evidence.js';
import { saysChange } from './likeness.js';

/** How far ahead a session goes in the queue, by the weightiest thing that it holds. */
export const HEAD_START = { important: 3 * DAY, feedback: 2 * DAY, failureOrRule: DAY } as const;

/** Words for what is to hold in every session. */
const CONSTRAINT = /\b(?:always|never|every time|from now on|as I said|I told you)\b|必ず|毎回|今後/i;

/**
 * A session's place in the queue for a dream: the time that it began to wait, less a head start for what it holds.
 * A head start is bounded, and so is a flood's setback, so no session starves.
 */
export function pendingPlace(
  head: SessionHead,
  events: readonly EvidenceEvent[],
  now: number,
  setbackMs: number = 0,
): SessionHead['pending'] {
  const since = head.pending?.since ?? now;
  const headStart = events.reduce((most, event) => Math.max(most, headStartFor(event)), 0);
  return { since, sort: `${isoTime(since - headStart + setbackMs)}#${head.key}` };
}

/** How far ahead of its time a waiting session stands. */
export function headStartOf({ since, sort }: NonNullable<SessionHead['pending']>): number {
  return since - Date.parse(sort.slice(0, sort.indexOf('#')));
}

/** The first sessions that together fit in `maxBytes`, and always at least one. */
export function withinBytes(heads: readonly SessionHead[], maxBytes: number): SessionHead[] {
  let bytes = 0;
  return heads.filter((head, index) => {
    bytes += evidenceBytes(head);
    return index === 0 || bytes <= maxBytes;
  });
}

function headStartFor(event: EvidenceEvent): number {
  if (event.important) return HEAD_START.important;
  if (event.type === 'feedback' || (event.type === 'user' && isDenial(event.text))) return HEAD_START.feedback;
  if (event.type === 'user' && (saysChange(event.text) || CONSTRAINT.test(event.text))) return HEAD_START.failureOrRule;
  const hasFailed = event.type === 'outcome' ? !event.success : event.type === 'tool_result' && event.error;
  return hasFailed ? HEAD_START.failureOrRule : 0;
}
