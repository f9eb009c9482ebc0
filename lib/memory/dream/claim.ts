import type { Backtest, Citation, Note, NoteKind, Trust } from '../notes/note.js';
import type { Trigger } from '../notes/trigger.js';
import type { Call, Replay } from './replay.js';

/** What a miner or the model believes. It becomes a note only if it passes verification. */
export interface Claim extends Pick<Note, 'model' | 'relations' | 'episode' | 'procedure'> {
  readonly kind: NoteKind;
  /** What it is about, in any wording. Notes that answer to one of these keys are the same note. */
  readonly keys: readonly [string, ...string[]];
  /** The keys of narrower notes that this one takes the place of. */
  readonly absorbs?: readonly string[];
  /** Whose it is. Absent when it is the space's. */
  readonly user?: string;
  readonly text: string;
  readonly trust: Trust;
  readonly evidence: readonly Citation[];
  readonly entities?: readonly string[];
  /** Names a question with one answer at a time, so that a later answer replaces an earlier. */
  readonly topic?: string;
  /** The id of the note that says this already. The claim adds its evidence, and leaves the wording. */
  readonly supports?: string;
  /** The id of a note that cannot hold together with this one. */
  readonly replaces?: string;
  readonly trigger?: Trigger;
  readonly fix?: string;
  /** Calls before this event time met a tool that has since changed, and do not count against the trigger. */
  readonly since?: string;
  /** The calls raise no error, and it is their sessions that fail. */
  readonly byOutcome?: boolean;
}

export interface VerifiedClaim extends Claim {
  readonly tags: readonly string[];
  readonly backtest?: Backtest;
}

/** What one step of a dream has before it. */
export interface Material {
  /** The sessions that it is reading now. */
  readonly fresh: readonly Replay[];
  /** Those, and a window of others that called the same tools. */
  readonly all: readonly Replay[];
  readonly calls: ReadonlyMap<string, readonly Call[]>;
  readonly minUsers: number;
}

/** Plain code that proposes claims. It does no I/O, and knows no particular tool. */
export type Miner = (material: Material) => Claim[];
