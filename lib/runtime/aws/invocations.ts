// What the command and the functions that it invokes say to each other.
import type { ReindexPlace, ReindexProgress } from '../../memory/inject/reindex.js';

export interface ReindexRequest {
  readonly action: 'reindex';
  /** The `cursor` of the last result. */
  readonly cursor?: string;
  /** Drops the index first. Ignored with a cursor. */
  readonly recreate?: boolean;
}

export interface ReindexResult extends Omit<ReindexProgress, 'next'> {
  /** Absent once all words are indexed. */
  readonly cursor?: string;
  readonly embedded: number;
  /** False while documents lack a vector, which the sweep will add. */
  readonly vectorsComplete: boolean;
}

export interface Probe {
  readonly state: 'ok' | 'off' | 'failed';
  /** A `PortFault`'s message, or a missing setting. */
  readonly cause?: string;
}

export const NO_INDEX = 'The index does not exist.';
export const INDEX_NOT_FILLED = 'The index is new, and does not hold all that is stored yet.';

export interface ModelProbe extends Probe {
  readonly id?: string;
}

/** For the dream function, which answers with a `ModelProbe`. */
export interface ProbeRequest {
  readonly action: 'probe';
}

export interface DoctorResult {
  /** The embedding model. */
  readonly model: ModelProbe;
  readonly index: Probe;
}

export function cursorOf(place: ReindexPlace): string {
  return Buffer.from(JSON.stringify(place)).toString('base64url');
}
