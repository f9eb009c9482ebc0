import { z } from 'zod';
import { sessionPartition } from '../../capture/session-store.js';
import { isoTime } from '../../ports/clock.js';
import type { Key } from '../../ports/table.js';
import { audienceKey, type Scope, type SpaceRef, spaceKey } from '../../scope.js';
import { pointerKey } from '../../storage/pointer-list.js';
import { exposureSchema, sumsSchema } from './sums.js';

// The rows of measurement. They hold numbers, times and hashes: no one's id, and no one's words.

const cell = { day: z.iso.date(), exposure: exposureSchema };
const signature = z.string().regex(/^(?:error|correction)#[0-9a-f]{1,64}$/);

/** What one session added to its day, so that it can be taken back when the session grows. */
export const ledgerSchema = z.strictObject({
  ...cell,
  events: z.int(),
  /** Without its repeats, which depend on other sessions. */
  sums: sumsSchema,
  signatures: z.array(signature).max(30),
  /** Those of `signatures` that no earlier session had shown when it was measured. */
  firsts: z.array(signature).max(30),
  /** It holds an error, a correction or a failure. */
  hasLesson: z.boolean(),
});

/** The earliest session that showed an error or a correction. */
export const sightingSchema = z.strictObject({
  ...cell,
  at: z.string(),
  /** A keyed hash of the session and the signature together, which links it to no other row. */
  by: z.string(),
});

const fraction = z.strictObject({ sum: z.number(), of: z.int() });

/** The notes as they stood at one moment. */
export const snapshotSchema = z.strictObject({
  at: z.string(),
  live: z.int(),
  /** No note is older than its day, so the count began there at 0. */
  isFirstDay: z.boolean(),
  accuracy: fraction,
  completeness: fraction,
  consistency: fraction,
  freshness: fraction,
  traceability: fraction,
  redundancy: fraction,
  quality: fraction,
});

export const injectionCountSchema = z.strictObject({ injections: z.int(), hits: z.int() });

/** How far the search for sessions that were dreamed but never measured has come. */
export interface Backlog {
  readonly done: boolean;
  readonly cursor?: string;
}

export type Ledger = z.infer<typeof ledgerSchema>;
export type Cell = Pick<Ledger, 'day' | 'exposure'>;
export type Sighting = z.infer<typeof sightingSchema>;
export type Fraction = z.infer<typeof fraction>;
export type Snapshot = z.infer<typeof snapshotSchema>;
export type InjectionCount = z.infer<typeof injectionCountSchema>;

export type Series = 'sessions' | 'notes' | 'injections';

/** In UTC. */
export function dayOf(epochMs: number): string {
  return isoTime(epochMs).slice(0, 10);
}

/** Holds a space's days, and the progress of work that takes several dreams. */
export function measureList(ref: SpaceRef): string {
  return `measures#${spaceKey(ref)}`;
}

export function measureKey(ref: SpaceRef, name: `${Series}#${string}` | 'backlog' | 'census'): Key {
  return pointerKey(measureList(ref), name);
}

export function ledgerKey(sessionKey: string): Key {
  return { partition: sessionPartition(sessionKey), sort: 'measured' };
}

export function sightingList(ref: SpaceRef): string {
  return `sightings#${spaceKey(ref)}`;
}

export function isCorrection(signature: string): boolean {
  return signature.startsWith('correction#');
}

/** An error is the space's. A correction is one user's, and is filed under their audience for erasure to find. */
export function sightingKey(scope: Scope, signature: string): Key {
  return pointerKey(sightingList(scope), isCorrection(signature) ? `${audienceKey(scope)}#${signature}` : signature);
}
