import type { Skipped } from './types/logs.js';

interface Details {
  readonly status?: number;
  readonly field?: string;
  readonly skipped?: readonly Skipped[];
  readonly retryAfterMs?: number;
}

const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

/** It holds neither the request nor the key, so it is safe to log. */
export class SomniError extends Error {
  override readonly name = 'SomniError';
  /** Absent when no answer came. */
  readonly status?: number;
  readonly field?: string;
  /** Why each log was refused, when none could be taken. */
  readonly skipped?: readonly Skipped[];
  readonly retryAfterMs?: number;
  /** Whether the same request may succeed later. */
  readonly retryable: boolean;

  /** `code` is the API's own; or else `unreachable`, `timeout` or `bad_answer`. */
  constructor(
    readonly code: string,
    message: string,
    { status, field, skipped, retryAfterMs }: Details = {},
  ) {
    super(message);
    this.status = status;
    this.field = field;
    this.skipped = skipped;
    this.retryAfterMs = retryAfterMs;
    this.retryable =
      status === undefined ? code === 'unreachable' || code === 'timeout' : PASSING_STATUSES.includes(status);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
