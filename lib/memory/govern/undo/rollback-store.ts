import { z } from 'zod';
import { dreamPartition } from '../../dream/dream-store.js';
import type { DreamTicket } from '../../ports/index.js';
import type { Table, Write } from '../../ports/table.js';
import { type Page, type PageRequest, pageRows } from '../../storage/pointer-list.js';
import { queryAll } from '../../storage/rows.js';

/** A report lists them in this order, which is also that of their names. */
const OUTCOMES = ['conflict', 'restored', 'taken_out', 'unchanged'] as const;

export const outcomeSchema = z.object({
  note: z.string(),
  outcome: z
    .enum(OUTCOMES)
    .describe('`conflict`: a later change stands in the way, and is kept. `taken_out`: the dream had added it.'),
  reason: z.string(),
  version: z.int().optional().describe('The version that the rollback made.'),
});

/** It holds only ids and Somni's own words, so erasure need not reach it. */
export type Outcome = z.infer<typeof outcomeSchema>;

/** The state of a rollback's job. */
export interface RollbackState {
  readonly dream: string;
  readonly dryRun?: boolean;
  /** It was asked for with a key that is tied to some spaces, which may not change the tenant's notes. */
  readonly isTied?: boolean;
}

const UNDONE = 'undone#';

export function outcomeWrite(dream: DreamTicket, job: string, value: Outcome): Write {
  return { put: { partition: dreamPartition(dream), sort: `rollback#${job}#${value.outcome}#${value.note}` }, value };
}

export function pageOutcomes(
  table: Table,
  dream: DreamTicket,
  job: string,
  request: PageRequest,
): Promise<Page<Outcome>> {
  return pageRows(table, dreamPartition(dream), { prefix: `rollback#${job}#` }, request);
}

/** By note. */
export async function allOutcomes(table: Table, dream: DreamTicket, job: string): Promise<Map<string, Outcome>> {
  const rows = await queryAll<Outcome>(table, dreamPartition(dream), `rollback#${job}#`);
  return new Map(rows.map(({ value }) => [value.note, value]));
}

/** Says that the dream's changes of a note, up to this version, are undone, so that a second rollback skips them. */
export function undoneWrite(dream: DreamTicket, note: string, version: number): Write {
  return { put: { partition: dreamPartition(dream), sort: UNDONE + note }, value: version };
}

export async function undoneVersions(table: Table, dream: DreamTicket): Promise<Map<string, number>> {
  const rows = await queryAll<number>(table, dreamPartition(dream), UNDONE);
  return new Map(rows.map(({ sort, value }) => [sort.slice(UNDONE.length), value]));
}
