import { hashKey } from '../../scope.js';
import type { JobRun } from '../jobs/job-run.js';
import type { ErasureState } from './erasure.js';

/** The ids of at most a page of things, by the name of their count. */
type Found = Readonly<Record<string, readonly string[]>>;

/** `countFound`, for the erasure that is running. */
export type Count = (found: Found) => Promise<void>;

/**
 * Enters things in the receipt. Call it before they are deleted, as a page that is cut short and done again no longer
 * finds those that went. Those that it does find again count once.
 */
export function countFound(run: JobRun<ErasureState>, found: Found): Promise<void> {
  const counted = { ...run.state.counted };
  const added: Record<string, number> = {};
  for (const [name, ids] of Object.entries(found)) {
    const hashes = ids.map((id) => hashKey(run.job.id, id).slice(0, 16));
    added[name] = hashes.filter((hash) => !counted[name]?.includes(hash)).length;
    counted[name] = hashes;
  }
  return run.save({ ...run.state, counted }, added);
}
