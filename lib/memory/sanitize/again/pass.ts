import type { Job } from '../../govern/jobs/job.js';
import type { Memory } from '../../memory.js';
import type { Row } from '../../ports/table.js';
import type { SpaceRef } from '../../scope.js';
import type { PageRequest } from '../../storage/pointer-list.js';
import type { Sanitizer } from '../sanitizer.js';
import type { MaskedSessions } from './masked-sessions.js';

/** What every stage of sanitizing a space again works with. */
export interface Pass {
  readonly memory: Memory;
  readonly ref: SpaceRef;
  readonly sanitizer: Sanitizer;
  readonly sessions: MaskedSessions;
  /** It only counts what would change. */
  readonly dryRun: boolean;
}

export interface Progress {
  readonly next: string | null;
  readonly counts: Job['counts'];
}

/** Rewrites one page of one kind of stored text. Doing so again changes nothing. */
export type Stage = (pass: Pass, page: PageRequest) => Promise<Progress>;

export function differs(before: unknown, after: unknown): boolean {
  return JSON.stringify(before) !== JSON.stringify(after);
}

/**
 * Rewrites those rows that change, and gives their number. One at a time, as any may be large. It is for rows that
 * never expire, and fails if one has changed or gone since it was read.
 */
export async function rewriteRows<Value>(
  { memory, dryRun }: Pass,
  rows: readonly Row<Value>[],
  rewrite: (value: Value) => Value | Promise<Value>,
): Promise<number> {
  let changed = 0;
  for (const row of rows) {
    const value = await rewrite(row.value);
    if (!differs(row.value, value)) continue;
    if (!dryRun)
      await memory.table.transact([{ put: { partition: row.partition, sort: row.sort }, value, expect: row.stamp }]);
    changed++;
  }
  return changed;
}
