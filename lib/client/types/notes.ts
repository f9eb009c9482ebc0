import type { Scope } from './logs.js';

export type NoteKind = 'fact' | 'preference' | 'pitfall' | 'procedure' | 'episode';
export type NoteStatus = 'hypothesis' | 'verified' | 'disputed' | 'superseded' | 'expired' | 'quarantined' | 'revoked';
export type Action = 'advise' | 'block';

export interface Condition {
  /** A path in the input, such as `items[].id`. Default: any field. */
  readonly field?: string;
  readonly has?: string | readonly string[];
  readonly hasAny?: readonly string[];
  readonly lacks?: string;
  readonly runs?: readonly string[];
  readonly isAny?: readonly string[];
  readonly equals?: string | number | boolean | null;
  readonly startsWith?: string;
  readonly missing?: boolean;
  readonly above?: number;
  readonly below?: number;
  /** A name outside quotes stands only `after` these words or symbols, and is not `known`. */
  readonly unknown?: { readonly after: readonly string[]; readonly known: readonly string[] };
  /** A bracket outside quotes lacks its partner. */
  readonly unbalanced?: true;
}

type CallPattern = string | { readonly tool: string; readonly when: readonly Condition[] };

export interface Trigger {
  readonly tool: string;
  readonly when?: readonly Condition[];
  readonly after?: CallPattern;
  readonly unlessAfter?: CallPattern;
  readonly error?: string | readonly string[];
}

export interface NoteContent {
  readonly text: string;
  readonly kind?: NoteKind;
  readonly tags?: readonly string[];
  readonly entities?: readonly string[];
  readonly relations?: readonly { readonly subject: string; readonly predicate: string; readonly object: string }[];
  readonly trigger?: Trigger;
  readonly fix?: string;
  readonly action?: Action;
}

export interface NewNote extends NoteContent, Scope {
  readonly dryRun?: boolean;
  /** If the same was written with `once` before, give that note and store nothing. */
  readonly once?: boolean;
}

export interface NoteEdit extends Partial<Pick<NoteContent, 'text' | 'tags' | 'trigger' | 'fix' | 'action'>> {
  /** The version that was read. */
  readonly version: number;
  readonly reason: string;
  readonly pinned?: boolean;
}

export interface NoteFilter extends Scope {
  /** Searches live notes, best first. */
  readonly q?: string;
  readonly kind?: NoteKind;
  readonly status?: NoteStatus | 'all';
  readonly tag?: string | readonly string[];
}

export interface Citation {
  readonly stance: 'for' | 'against';
  readonly session: string;
  readonly user?: string;
  readonly event: string;
  readonly quote: string;
  readonly at: string;
}

export interface TrackRecord {
  readonly offered: number;
  readonly borneOut: number;
  readonly contradicted: number;
}

export interface Note extends NoteContent {
  readonly id: string;
  readonly version: number;
  readonly space: string;
  readonly user?: string;
  readonly visibility: 'user' | 'space' | 'tenant';
  readonly kind: NoteKind;
  readonly tags: readonly string[];
  readonly status: NoteStatus;
  readonly confidence: number;
  readonly trust: 'assistant' | 'tool' | 'user' | 'outcome' | 'reviewer';
  readonly evidence: readonly Citation[];
  readonly sources: number;
  readonly record: TrackRecord;
  readonly backtest?: { readonly calls: number; readonly failed: number; readonly succeeded: number };
  readonly pinned?: boolean;
  readonly validFrom: string;
  readonly validTo?: string;
  readonly supersededBy?: string;
  readonly expiresAt?: string;
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly author: string;
  readonly reason: string;
}
