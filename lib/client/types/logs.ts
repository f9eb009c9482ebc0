/** Left out, each is the client's own. */
export interface Scope {
  readonly space?: string;
  readonly user?: string;
}

export type Sensitivity = 'normal' | 'short-term' | 'discard';
export type SessionState = 'received' | 'clean' | 'skipped' | 'quarantined' | 'dreamed' | 'failed';

interface EventBase {
  readonly id?: string;
  /** ISO 8601, or epoch seconds or milliseconds. */
  readonly at?: string | number | Date;
  readonly important?: boolean;
  readonly durationMs?: number;
  readonly tokens?: number;
  readonly costUsd?: number;
}

export interface TextEvent extends EventBase {
  readonly type: 'user' | 'assistant' | 'system' | 'plan' | 'state';
  readonly text: string;
  readonly speaker?: string;
}

export interface ToolCallEvent extends EventBase {
  readonly type: 'tool_call';
  readonly call: string;
  readonly tool: string;
  readonly input: unknown;
}

export interface ToolResultEvent extends EventBase {
  readonly type: 'tool_result';
  readonly call: string;
  readonly text: string;
  /** Inferred from the text when absent. */
  readonly error?: boolean;
  /** Stopped by a warning or a person: never evidence. */
  readonly blocked?: boolean;
}

export interface FeedbackEvent extends EventBase {
  readonly type: 'feedback';
  readonly text?: string;
  readonly rating?: 'good' | 'bad';
}

export interface OutcomeEvent extends EventBase {
  readonly type: 'outcome';
  readonly success: boolean;
  readonly text?: string;
  /** The answer revealed afterwards. */
  readonly expected?: string;
}

export type LogEvent = TextEvent | ToolCallEvent | ToolResultEvent | FeedbackEvent | OutcomeEvent;

export interface LogHead extends Scope {
  readonly session: string;
  /** The position in the session of the first event. */
  readonly offset?: number;
  readonly tags?: readonly string[];
  readonly source?: string;
  readonly sensitivity?: Sensitivity;
}

/** It has `events`, or else `messages` in any format that Somni reads. */
export type Log = LogHead & ({ readonly events: readonly LogEvent[] } | { readonly messages: readonly unknown[] });

export interface Skipped {
  /** The place of the log among those that were given, from 1. */
  readonly line: number;
  readonly code: 'invalid_request' | 'forbidden' | 'conflict' | 'discard' | 'erasing';
  readonly field?: string;
  readonly reason: string;
}

export interface Receipt {
  readonly accepted: number;
  readonly duplicates: number;
  readonly sessions: number;
  readonly skipped: readonly Skipped[];
  /** What no event can hold, such as images, counted by kind. */
  readonly leftOut?: Readonly<Record<string, number>>;
}

export interface SessionSummary {
  readonly space: string;
  readonly user?: string;
  readonly session: string;
  readonly state: SessionState;
  readonly reason: string;
  readonly eventCount: number;
  readonly tags: readonly string[];
  /** The first tools that it called. */
  readonly tools: readonly string[];
  readonly marks: readonly ('important' | 'correction' | 'feedback' | 'failure_or_rule')[];
  readonly source?: string;
  readonly sensitivity: Sensitivity;
  readonly conflicts: readonly string[];
  readonly startedAt?: string;
  readonly receivedAt: string;
}

export interface StoredSession extends SessionSummary {
  /** Sanitized. */
  readonly events: readonly (LogEvent & { readonly quarantined?: string; readonly denied?: boolean })[];
}
