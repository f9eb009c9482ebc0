import { HEAD_START, headStartOf } from '../dream/select.js';
import { SETBACK_MS } from '../sanitize/flood.js';
import type { SessionHead } from './session.js';

export const SESSION_MARKS = ['important', 'correction', 'feedback', 'failure_or_rule'] as const;
export type SessionMark = (typeof SESSION_MARKS)[number];

/**
 * A head keeps the claims that were denied, and the head start of its weightiest event. So a weightier mark hides a
 * lighter one, and a failure cannot be told from a user's rule, which earns the same.
 */
export function marksOf({ pending, headStart = 0, denied }: SessionHead): SessionMark[] {
  const ahead = pending ? headStartOf(pending) : headStart;
  // A flood's setbacks are longer than any head start, so the remainder is what the session earned.
  const earned = ((ahead % SETBACK_MS) + SETBACK_MS) % SETBACK_MS;
  const holds: Record<SessionMark, boolean> = {
    important: earned === HEAD_START.important,
    correction: denied.length > 0,
    feedback: earned === HEAD_START.feedback && denied.length === 0,
    failure_or_rule: earned === HEAD_START.failureOrRule,
  };
  return SESSION_MARKS.filter((mark) => holds[mark]);
}
