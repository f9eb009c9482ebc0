import type { Log } from '../log.js';

/** Counts a part that no event can hold. `what` is a singular noun such as `image`, and never quotes the input. */
export type LeaveOut = (what: string) => void;

/** What more of the input could still change: the log's `user`, or the id of its unnamed `session`. */
export type Awaits = 'user' | 'session';

/** Where a reader puts what it finds. `line` is that of the value which it came from. */
export interface Findings {
  /** A session may come in many logs. Every event has an id, which is the same each time that its input is read. */
  log(log: Log, line: number, awaits?: Awaits): void;
  /** For what is rightly left out: an image, a span that is not about a model. */
  leaveOut: LeaveOut;
  /** For input that should have been readable. `reason` names the cause, and never quotes the input. */
  fault(reason: string, line: number): void;
  /** The sender said whose the input is that names no user. */
  readonly hasDefaultUser?: boolean;
}

/** Reads the JSON values of one file or request, in order. A top-level array arrives item by item. */
export interface FormatReader {
  read(value: unknown, line: number): void;
  /** Gives up what it still holds. */
  end(): void;
}

export interface Format {
  /** What `--format` takes, and the `source` of its logs. */
  readonly name: string;
  /** Whether this one value shows the format. A value that several formats share is claimed by the first. */
  recognises(value: unknown): boolean;
  open(findings: Findings): FormatReader;
}
