import { z } from 'zod';
import type { Key } from '../../ports/table.js';
import { jobSchema, type StoredJob } from '../jobs/job.js';
import { jobPartition } from '../jobs/job-store.js';
import type { Erased } from './target.js';

const ERASURE_KINDS = ['session', 'user', 'space', 'replay'] as const;

export const erasureSchema = jobSchema
  .extend({
    kind: z.enum(ERASURE_KINDS),
    receipt: z
      .object({
        erasedAt: z.string().describe('Logs that were received until then are dropped whenever they turn up.'),
        backupsLapseAt: z
          .string()
          .nullable()
          .describe('When the last backup that may hold it lapses. Null where Somni keeps none.'),
      })
      .optional()
      .describe('Present once it is `done`.'),
  })
  .meta({ id: 'Erasure' });

export type Erasure = z.infer<typeof erasureSchema>;

export interface ErasureState {
  readonly kind: Erasure['kind'];
  /** The key of the fence that it has put up. */
  readonly fence?: string;
  /** Absent when it goes through every space of the tenant, or through the ledger. */
  readonly target?: Erased;
  /** A replay of every tenant's erasures, and not only of its own. */
  readonly everyTenant?: boolean;
  /** Present once its fence is closed, and it only looks for stragglers. */
  readonly receipt?: Erasure['receipt'];
  /** The last target that is finished. */
  readonly after?: string;
  readonly within?: { readonly key: string; readonly step: string; readonly cursor?: string };
  /** Hashes of what the page under way has counted last, by the name of the count. */
  readonly counted?: Readonly<Record<string, readonly string[]>>;
}

export function erasureOf({ job, state: { kind, receipt } }: StoredJob<ErasureState>): Erasure {
  return { ...job, kind, receipt: job.state === 'done' ? receipt : undefined };
}

/** The one row that names the user of an erasure across spaces. It goes before the erasure ends. */
export function subjectKey(tenant: string, id: string): Key {
  return { partition: jobPartition({ tenant, id }), sort: 'user' };
}
