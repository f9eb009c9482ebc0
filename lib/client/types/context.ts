import type { Scope } from './logs.js';
import type { Action, NoteKind, NoteStatus, TrackRecord } from './notes.js';

export interface RecallOptions {
  /** The last turns of the conversation, oldest first. */
  readonly recent?: readonly string[];
  /** Ids of items that the agent has seen. */
  readonly exclude?: readonly string[];
  /** Default: 4,096. At most 25,600. */
  readonly budgetBytes?: number;
  readonly kinds?: readonly (NoteKind | 'passage')[];
  readonly tags?: readonly string[];
  readonly asOf?: string | number | Date;
  /** The name of one to put first. */
  readonly scratchpad?: string;
}

export interface AskOptions {
  /** Answer as for a real request, and record nothing. */
  readonly dryRun?: boolean;
  /** Add `explanation` to the answer. */
  readonly explain?: boolean;
}

export interface InjectRequest extends RecallOptions, AskOptions, Scope {
  readonly task: string;
  readonly session?: string;
}

export interface InjectedItem {
  readonly id: string;
  readonly kind: NoteKind | 'passage';
  readonly text: string;
  readonly score: number;
  readonly at: string;
  readonly standing: 'verified' | 'unconfirmed' | 'said' | 'outdated';
  readonly guidance?: true;
  readonly confirm?: true;
  readonly source:
    | { readonly note: string; readonly version: number }
    | { readonly session: string; readonly event: string };
}

export interface Injection {
  readonly id: string;
  /** The text for the agent to read. Empty when nothing is relevant. */
  readonly context: string;
  readonly bytes: number;
  readonly items: readonly InjectedItem[];
  readonly scratchpad?: 'whole' | 'shortened' | 'omitted' | 'missing';
  readonly omitted: number;
  readonly degraded: boolean;
  readonly explanation?: InjectionExplanation;
}

export interface LeftOutItem extends InjectedItem {
  readonly bytes: number;
  readonly cause: 'budget' | 'repeat' | 'weak' | 'excluded' | 'holdout';
  readonly reason: string;
}

export interface InjectionExplanation {
  /** One for each item, in its order. */
  readonly items: readonly { readonly id: string; readonly bytes: number; readonly reasons: readonly string[] }[];
  readonly leftOut: readonly LeftOutItem[];
}

export type EarlierCall = string | { readonly tool: string; readonly input?: unknown };

export interface CheckRequest extends AskOptions, Scope {
  readonly tool: string;
  readonly input?: unknown;
  readonly session?: string;
  readonly after?: readonly EarlierCall[];
  /** The error of this call, to ask for known fixes. */
  readonly error?: string | boolean;
}

export interface Warning {
  readonly note: string;
  readonly text: string;
  readonly fix?: string;
  readonly confidence: number;
  readonly action: Action;
  /** This block was learned, and lets an identical call through. */
  readonly retry?: true;
  /** A high-risk note. Ask a person before acting on it. */
  readonly confirm?: true;
}

export interface Check {
  readonly id: string;
  readonly warnings: readonly Warning[];
  readonly explanation?: CheckExplanation;
}

export interface CheckExplanation {
  readonly warnings: readonly { readonly note: string; readonly reasons: readonly string[] }[];
  readonly leftOut: readonly {
    readonly note: string;
    readonly text: string;
    readonly cause: 'unmet' | 'limit' | 'holdout';
    readonly reason: string;
  }[];
  /** How many the tool has for this reader. */
  readonly pitfalls: number;
}

/** Name one of `injection`, `check` and `note`. */
export interface Feedback extends Scope {
  readonly helpful: boolean;
  readonly injection?: string;
  readonly check?: string;
  readonly note?: string;
  /** Only these notes of the injection or the check. */
  readonly notes?: readonly string[];
  readonly text?: string;
}

export interface FeedbackReceipt {
  readonly moved: readonly {
    readonly note: string;
    readonly version: number;
    readonly was: NoteStatus;
    readonly status: NoteStatus;
    readonly confidence: number;
    readonly record: TrackRecord;
  }[];
  readonly unmoved: readonly { readonly note: string; readonly reason: string }[];
}

export interface Digest {
  /** The block for a system prompt. */
  readonly context: string;
  readonly bytes: number;
  readonly etag: string;
  readonly notes: readonly string[];
  readonly truncated: boolean;
  readonly inTrial?: number;
}

export interface ScratchpadContent {
  readonly goal?: string;
  readonly done?: string | readonly string[];
  readonly next?: string | readonly string[];
  readonly values?: Readonly<Record<string, unknown>>;
}

export interface Scratchpad extends ScratchpadContent {
  readonly name: string;
  readonly space: string;
  readonly user?: string;
  readonly updatedAt: string;
  readonly expiresAt: string;
}
