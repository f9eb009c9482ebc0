import { z } from 'zod';

const JOB_TYPES = ['erasure', 'rollback', 'resanitize', 'reindex'] as const;
export type JobType = (typeof JOB_TYPES)[number];

/** Work that is too long for a request. It goes through the dream queue, and resumes as a dream does. */
export const jobSchema = z
  .object({
    id: z.string(),
    type: z.enum(JOB_TYPES),
    space: z.string().optional().describe('Absent when it covers several.'),
    state: z.enum(['queued', 'running', 'done', 'failed']),
    summary: z.string(),
    counts: z.record(z.string(), z.int()).describe('What it has dealt with so far.'),
    author: z.string(),
    createdAt: z.string(),
    finishedAt: z.string().optional(),
  })
  .meta({ id: 'Job' });

export type Job = z.infer<typeof jobSchema>;

export interface StoredJob<State = unknown> {
  readonly job: Job;
  /** Its input, and how far it has come. Erasure does not reach it, so it holds no user's id or words. */
  readonly state: State;
}

/** While such a job is open, nothing in its space may copy stored words. */
export function removesWords({ type }: Pick<Job, 'type'>): boolean {
  return type === 'erasure' || type === 'resanitize';
}

export function isJobId(id: string): boolean {
  return id.startsWith('j_');
}
