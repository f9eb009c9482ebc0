import { sleep } from '../../client/connection.js';
import { pathOf } from '../../client/http.js';
import { request } from './request.js';
import type { Job } from './types.js';

export const POLL_MS = 600;

export function isUnderWay(work: { readonly state: string } | undefined): boolean {
  return work?.state === 'queued' || work?.state === 'running';
}

/** Waits for a job to end, and throws if it failed. */
export async function finished<Work extends Job>(collection: 'jobs' | 'erasures', begun: Work): Promise<Work> {
  let job = begun;
  while (isUnderWay(job)) {
    await sleep(POLL_MS);
    job = await request<Work>('GET', pathOf(collection, job.id));
  }
  if (job.state === 'failed') throw new Error(job.summary);
  return job;
}
