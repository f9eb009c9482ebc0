import type { SessionRef } from '../scope.js';
import type { Sensitivity } from './log.js';

export const SESSION_STATES = ['received', 'clean', 'skipped', 'quarantined', 'dreamed', 'failed'] as const;
export type SessionState = (typeof SESSION_STATES)[number];

const LOST =
  'A log was acknowledged, but never reached the sanitizer. Send the session again: nothing is stored twice.';

export type SkipCause = 'empty' | 'test' | 'duplicate' | 'short-term' | 'discard';

/** `retry` holds the sessions that the model failed on, until the next dream. */
export type ModelStage = 'reflect' | 'induce' | 'retry';

/** One blob of a session's evidence. */
export interface Segment {
  readonly blob: string;
  readonly bytes: number;
  readonly events: number;
}

/** The row that stands for a session. Its events are in `segments`. */
export interface SessionHead extends SessionRef {
  readonly key: string;
  readonly createdAt: string;
  /** Raw records that were acknowledged, and that the sanitizer has not reached. */
  readonly arriving: number;
  /** Raw records that the sanitizer failed on, and will try again. */
  readonly failing?: number;
  /** Present while a log that never came out of the raw log is not made good: signs of the events that it lacks. */
  readonly lost?: readonly string[];
  readonly segments: readonly Segment[];
  readonly tags: readonly string[];
  /** The first tools that it called. */
  readonly tools: readonly string[];
  readonly source?: string;
  readonly sensitivity: Sensitivity;
  /** Event time of the earliest event in its first stored log. */
  readonly startedAt?: string;
  readonly skip?: { readonly cause: SkipCause; readonly reason: string };
  readonly quarantine?: string;
  readonly failure?: string;
  /** Ids of assistant events whose claims the user denied. */
  readonly denied: readonly string[];
  /** Ids that were sent again with other content. The first content stands. */
  readonly conflicts: readonly string[];
  /** How many of its events have been handed to the indexer. */
  readonly indexed: number;
  /** Its place among the sessions that wait for a dream. */
  readonly pending?: { readonly sort: string; readonly since: number };
  readonly dreamedBy?: string;
  /** How far ahead of others it went in the queue, in milliseconds, for the marks that it holds. */
  readonly headStart?: number;
  /** Its place among the sessions that wait for the model. */
  readonly waiting?: { readonly stage: ModelStage; readonly sort: string };
  /** How many lines of its transcript this model has read. */
  readonly reflected?: { readonly model: string; readonly lines: number };
  /** Why the model's last reading failed, and in how many dreams it has. */
  readonly misread?: { readonly reason: string; readonly dreams: number };
  /** The model has seen it beside similar sessions. */
  readonly induced?: boolean;
  /** It has been read again, as one of its notes was disputed. */
  readonly doubted?: boolean;
}

export function newSessionHead(ref: SessionRef, key: string, createdAt: string): SessionHead {
  const { tenant, space, user, session } = ref;
  const nothing = { arriving: 0, segments: [], tags: [], tools: [], denied: [], conflicts: [], indexed: 0 };
  return { tenant, space, user, session, key, createdAt, sensitivity: 'normal', ...nothing };
}

export function eventCount(head: SessionHead): number {
  return head.segments.reduce((sum, segment) => sum + segment.events, 0);
}

export function evidenceBytes(head: SessionHead): number {
  return head.segments.reduce((sum, segment) => sum + segment.bytes, 0);
}

/** A short-term session is never made into notes, but what was said in it can be recalled. */
export function hasPassages({ skip }: Pick<SessionHead, 'skip'>): boolean {
  return !skip || skip.cause === 'short-term';
}

export function stateOf(head: SessionHead): { state: SessionState; reason: string } {
  if (head.arriving > 0) return { state: 'received', reason: 'The log is stored, and waits for the sanitizer.' };
  if (head.lost) return { state: 'failed', reason: LOST };
  if (head.failure) return { state: 'failed', reason: head.failure };
  if (head.misread) return { state: 'failed', reason: head.misread.reason };
  if (head.quarantine) return { state: 'quarantined', reason: head.quarantine };
  if (head.skip) return { state: 'skipped', reason: head.skip.reason };
  if (head.pending) return { state: 'clean', reason: 'Sanitized, and waiting for a dream.' };
  if (head.waiting?.stage === 'reflect') return { state: 'clean', reason: 'Mined, and waiting for the model.' };
  return { state: 'dreamed', reason: `Read by dream ${head.dreamedBy}.` };
}
