import type { NoteKind, NoteStatus } from './notes.js';

export type JobState = 'queued' | 'running' | 'done' | 'failed';

export interface WaitOptions {
  /** Whether to wait until it has ended. Default: true. */
  readonly wait?: boolean;
  /** Ends the wait, and not the work. */
  readonly signal?: AbortSignal;
}

export interface DreamRequest extends WaitOptions {
  readonly space?: string;
  readonly budget?: { readonly sessions?: number; readonly seconds?: number; readonly tokens?: number };
  /** Give the changes, and make none. */
  readonly dryRun?: boolean;
}

export interface Dream {
  readonly id: string;
  readonly space: string;
  readonly state: JobState | 'rolled_back';
  readonly summary: string;
  readonly sessions: Readonly<Record<'read' | 'skipped' | 'failed' | 'pending', number>>;
  /** The first of them. `/v1/dreams/{id}/changes` lists all. */
  readonly changes: readonly {
    readonly type: string;
    readonly note: string;
    readonly kind: NoteKind;
    readonly text: string;
    readonly status: NoteStatus;
    readonly reason: string;
  }[];
  readonly usage: { readonly seconds: number; readonly modelCalls: number; readonly tokens: number };
  readonly createdAt: string;
  readonly finishedAt?: string;
}

/** It erases exactly what it names: the client's own `space` and `user` do not apply. */
export interface ErasureRequest extends WaitOptions {
  /** Alone: the whole space. */
  readonly space?: string;
  /** Alone: this user in every space. */
  readonly user?: string;
  readonly session?: string;
  readonly reason?: string;
}

export interface Erasure {
  readonly id: string;
  readonly state: JobState;
  readonly summary: string;
  readonly counts: Readonly<Record<string, number>>;
  readonly receipt?: { readonly erasedAt: string; readonly backupsLapseAt: string | null };
}
