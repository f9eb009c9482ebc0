import { unique } from './collections.js';

export type ErrorCode =
  | 'invalid_request'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'version_conflict'
  | 'too_large'
  | 'rate_limited'
  | 'busy';

/** A refusal that the caller can act on. Its message is safe to show them. */
export class SomniError extends Error {
  override readonly name = 'SomniError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }

  get retryable(): boolean {
    return this.code === 'rate_limited' || this.code === 'busy';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A call to a service behind a port failed. Its message holds nothing of what was sent. */
export class PortFault extends Error {
  override readonly name = 'PortFault';

  /** @param retryable False when the service refused this very request, and so would refuse it again. */
  constructor(
    message: string,
    readonly retryable: boolean,
  ) {
    super(message);
  }
}

/** The machine's own storage failed. Its message gives the remedy, and is safe to show any caller. */
export class StorageFault extends PortFault {
  constructor(
    message: string,
    retryable: boolean,
    readonly code: string,
  ) {
    super(message, retryable);
  }
}

/** Whether the same work may succeed later. */
export function isPassing(error: unknown): boolean {
  return (error instanceof PortFault || error instanceof SomniError) && error.retryable;
}

/** An error's message, for the service's log. Those of a parser or of a bug can quote data, so they give their place. */
export function loggable(error: unknown): string {
  if (error instanceof AggregateError) return unique(error.errors.map(loggable)).slice(0, 5).join('; ');
  if (!(error instanceof SyntaxError || error instanceof TypeError)) return messageOf(error);
  return [error.name, ...framesOf(error).slice(0, 2)].join(' ');
}

/** The lines of a stack that follow its message. */
export function framesOf({ stack = '', message }: Error): string[] {
  const start = stack.indexOf(message);
  const lines = start < 0 ? [] : stack.slice(start + message.length).split('\n');
  return lines.filter((line) => line.startsWith('    at ')).map((line) => line.trim());
}

/** Names an error without its message, which could hold text that was never masked. */
export function safeCause(error: unknown): string {
  if (error instanceof AggregateError) return unique(error.errors.map(safeCause)).join('; ');
  if (error instanceof SomniError || error instanceof PortFault) return error.message;
  if (!(error instanceof Error)) return 'an unknown error';
  return 'code' in error ? `${error.name} ${error.code}` : error.name;
}
