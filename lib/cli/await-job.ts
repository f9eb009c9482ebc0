import { setTimeout as sleep } from 'node:timers/promises';
import { pathOf } from '../client/http.js';
import type { Job } from '../memory/govern/jobs/job.js';
import type { ApiClient } from './api-client.js';
import { CommandError } from './errors.js';
import { interruption } from './process.js';
import { withProgress } from './progress.js';

const POLL_MS = 250;

/** Waits for a job to end, showing its progress. @throws CommandError when it failed */
export function awaitJob(api: ApiClient, asked: Job): Promise<Job> {
  return withProgress(async (report) => {
    let job = asked;
    while (job.state === 'queued' || job.state === 'running') {
      const counts = Object.entries(job.counts).map(([name, count]) => `${name}: ${count}`);
      report([job.summary, ...counts].join(' '));
      await sleep(POLL_MS, undefined, { signal: interruption });
      job = await api.get<Job>(pathOf('jobs', job.id));
    }
    if (job.state === 'failed') throw new CommandError(`The ${job.type} ${job.id} failed. ${job.summary}`);
    return job;
  });
}
