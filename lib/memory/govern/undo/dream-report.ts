import { z } from 'zod';
import { type Dream, dreamSchema, isFinished } from '../../dream/dream.js';
import { SomniError } from '../../errors.js';
import type { Memory } from '../../memory.js';
import type { Page, PageRequest } from '../../storage/pointer-list.js';
import { mayEnter, type Principal, requireEveryUser } from '../access.js';
import { getJob } from '../jobs/job-store.js';
import { type DiffEntry, diffEntrySchema, withFields } from './diff.js';
import { reportRollback, rollbackSchema } from './rollback-report.js';
import type { RollbackState } from './rollback-store.js';

const CHANGES_INLINE = 100;

export const dreamReportSchema = dreamSchema
  .extend({
    changes: z.array(diffEntrySchema).describe(`Once it has finished, its first ${CHANGES_INLINE} changes.`),
    rollback: rollbackSchema.optional(),
  })
  .meta({ id: 'Dream' });

export type DreamReport = z.infer<typeof dreamReportSchema>;

/** One that the caller may not see is reported as absent. */
export async function findDream(memory: Memory, caller: Principal, id: string): Promise<Dream> {
  requireEveryUser(caller);
  const dream = await memory.dreams.get({ tenant: caller.tenant, id });
  if (!dream || !mayEnter(caller, dream.space)) throw new SomniError('not_found', 'There is no such dream.');
  return dream;
}

export async function diffOf(
  memory: Memory,
  tenant: string,
  { id }: Dream,
  request: PageRequest,
): Promise<Page<DiffEntry>> {
  const { items, next } = await memory.dreams.changes({ tenant, id }, request);
  return { items: await withFields(memory, tenant, items), next };
}

/** @param job The rollback to report. Default: the last that ended. */
export async function reportDream(
  memory: Memory,
  tenant: string,
  dream: Dream,
  job = dream.rolledBackBy,
): Promise<DreamReport> {
  const changes = isFinished(dream) ? (await diffOf(memory, tenant, dream, { limit: CHANGES_INLINE })).items : [];
  const stored = job === undefined ? undefined : await getJob<RollbackState>(memory.table, { tenant, id: job });
  return { ...dream, changes, rollback: stored && (await reportRollback(memory, tenant, stored)) };
}
