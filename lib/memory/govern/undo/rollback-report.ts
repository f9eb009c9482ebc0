import { z } from 'zod';
import { type Dream, isFinished } from '../../dream/dream.js';
import { SomniError } from '../../errors.js';
import type { Memory } from '../../memory.js';
import { NOTE_KINDS, NOTE_STATUSES } from '../../notes/note.js';
import type { Page, PageRequest } from '../../storage/pointer-list.js';
import { plural } from '../../text.js';
import type { Principal } from '../access.js';
import { auditWrites, entryBy, reasonSchema, spaceTextPartition } from '../audit/audit.js';
import { type Job, jobSchema, type StoredJob } from '../jobs/job.js';
import { requestJob } from '../jobs/job-store.js';
import { outcomeSchema, pageOutcomes, type RollbackState } from './rollback-store.js';

const CONFLICTS_INLINE = 100;

export const dreamRollbackSchema = z.strictObject({
  dryRun: z.boolean().optional().describe('Report what it would do, and change nothing.'),
  reason: reasonSchema,
});

export const shownOutcomeSchema = outcomeSchema
  .extend({
    now: z
      .object({
        kind: z.enum(NOTE_KINDS),
        user: z.string().optional(),
        text: z.string(),
        status: z.enum(NOTE_STATUSES),
      })
      .optional()
      .describe('The note as it is today. Absent when it no longer exists.'),
  })
  .meta({ id: 'RollbackOutcome' });

export const rollbackSchema = z
  .object({
    ...jobSchema.shape,
    dryRun: z.boolean(),
    conflicts: z.array(shownOutcomeSchema).describe(`The first ${CONFLICTS_INLINE} notes that it could not roll back.`),
  })
  .meta({ id: 'Rollback' });

export type ShownOutcome = z.infer<typeof shownOutcomeSchema>;
export type Rollback = z.infer<typeof rollbackSchema>;

export async function requestRollback(
  memory: Memory,
  caller: Principal,
  dream: Dream,
  { dryRun, reason }: z.infer<typeof dreamRollbackSchema>,
): Promise<Job> {
  if (dream.dryRun) throw new SomniError('invalid_request', 'id: this is a preview, which changed nothing', 'id');
  if (!isFinished(dream)) {
    throw new SomniError(
      'version_conflict',
      `id: the dream is still ${dream.state}. Roll it back once it has ended`,
      'id',
    );
  }
  const ref = { tenant: caller.tenant, space: dream.space };
  const text = reason
    ? { partition: spaceTextPartition(ref), reason: (await memory.spaces.sanitizer(ref)).text(reason) }
    : undefined;
  const entry = { ...entryBy(memory, caller, 'dream.rollback'), target: dream.id };
  return requestJob<RollbackState>(memory, caller, {
    type: 'rollback',
    space: dream.space,
    state: { dream: dream.id, dryRun, isTied: caller.spaces && true },
    alongside: ({ id }) => (dryRun ? [] : auditWrites(ref, { ...entry, summary: `By job ${id}.` }, text)),
  });
}

export function summarizeRollback(counts: Job['counts'], { dryRun }: RollbackState): string {
  const { restored = 0, taken_out: takenOut = 0, unchanged = 0, conflict = 0, reviews = 0 } = counts;
  const parts = [
    restored > 0 && `${restored} restored`,
    takenOut > 0 && `${takenOut} taken out of use`,
    unchanged > 0 && `${unchanged} in no need of it`,
    conflict > 0 && `${plural(conflict, 'conflict')} left as ${conflict === 1 ? 'it is' : 'they are'}`,
  ].filter(Boolean);
  const sentences = [
    parts.length > 0 && `Notes: ${parts.join(', ')}.`,
    reviews > 0 && `Withdrew ${plural(reviews, 'change')} that waited for review.`,
  ];
  const summary = sentences.filter(Boolean).join(' ') || 'The dream has no change left to roll back.';
  return dryRun ? `Preview, with nothing stored: ${summary}` : summary;
}

export async function reportRollback(
  memory: Memory,
  tenant: string,
  stored: StoredJob<RollbackState>,
): Promise<Rollback> {
  const limit = Math.min(CONFLICTS_INLINE, stored.job.counts.conflict ?? 0);
  const conflicts = limit > 0 ? (await listOutcomes(memory, tenant, stored, { limit })).items : [];
  return { ...stored.job, dryRun: stored.state.dryRun ?? false, conflicts };
}

/** Conflicts first. */
export async function listOutcomes(
  memory: Memory,
  tenant: string,
  { job, state }: StoredJob<RollbackState>,
  request: PageRequest,
): Promise<Page<ShownOutcome>> {
  const { items, next } = await pageOutcomes(memory.table, { tenant, id: state.dream }, job.id, request);
  const notes = await memory.notes.getMany(
    tenant,
    items.map(({ note }) => note),
  );
  const now = new Map(notes.map(({ id, kind, user, text, status }) => [id, { kind, user, text, status }]));
  return { items: items.map((outcome) => ({ ...outcome, now: now.get(outcome.note) })), next };
}
