import type { Awaits } from '../formats/format.js';
import type { Log } from '../log.js';

/** Where a JSON value begins in a file or a request. */
export interface Place {
  readonly line: number;
  /** Which of the text's arrays holds it, and as which item, both from 1. */
  readonly array?: number;
  readonly item?: number;
}

/** Gives the line of a field such as `events[3].at`. */
export type LineOf = (field?: string) => number;

export interface Value extends Place {
  readonly value: unknown;
  readonly lineOf?: LineOf;
}

export interface FoundLog {
  readonly line: number;
  /** What the raw log keeps: a log of Somni's own as it was written, and any other as it was converted. */
  readonly sent: Record<string, unknown>;
  readonly log: Log;
  /** Absent for a converted log, whose fields the input does not have. */
  readonly lineOf?: LineOf;
  readonly awaits?: Awaits;
}

/** Input that was not taken. `reason` begins with `field`, and never quotes the input, which could hold a secret. */
export interface Fault {
  /** Absent when it is about the text as a whole. */
  readonly line?: number;
  readonly field?: string;
  readonly reason: string;
  /** The text ends too soon, as it does while it is being written: in its last line, or in something longer. */
  readonly cut?: 'last line' | 'end';
}

export type Finding = FoundLog | Fault;

/** The text as a whole, or all the rest of it, cannot be read. */
export class UnreadableFile extends Error {
  constructor(
    message: string,
    readonly cut?: Fault['cut'],
  ) {
    super(message);
  }
}
