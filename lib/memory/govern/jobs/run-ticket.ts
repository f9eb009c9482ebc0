import { type DreamRun, type RunOptions, runDream } from '../../dream/run-dream.js';
import type { Memory } from '../../memory.js';
import { SECOND } from '../../ports/clock.js';
import type { DreamTicket } from '../../ports/index.js';
import { isJobId, removesWords } from './job.js';
import { openJobs } from './job-store.js';
import { runJob } from './run-job.js';

const LOOK_FOR_JOBS_MS = 2 * SECOND;

/** Runs what a ticket of the dream queue names. A dream gives way to a job that removes what it might copy. */
export async function runTicket(memory: Memory, ticket: DreamTicket, options: RunOptions = {}): Promise<DreamRun> {
  if (isJobId(ticket.id)) return runJob(memory, ticket, options);
  const dream = await memory.dreams.get(ticket);
  if (!dream) return 'finished';
  const giveWay = new AbortController();
  let urgent: string[] = [];
  const mustWait = async (): Promise<boolean> => {
    const jobs = await openJobs(memory.table, { tenant: ticket.tenant, space: dream.space });
    urgent = jobs.filter(removesWords).map(({ id }) => id);
    if (urgent.length > 0) giveWay.abort();
    return urgent.length > 0;
  };
  // A look that fails costs the job only a wait.
  const timer = setInterval(() => void Promise.allSettled([mustWait()]), LOOK_FOR_JOBS_MS).unref();
  const signal = AbortSignal.any([giveWay.signal, ...(options.signal ? [options.signal] : [])]);
  const run = await runDream(memory, ticket, { ...options, signal, mustWait }).finally(() => clearInterval(timer));
  if (run === 'finished' || urgent.length === 0) return run;
  // They are run from here too, so that one whose ticket was lost still ends.
  for (const id of urgent) {
    if ((await runJob(memory, { tenant: ticket.tenant, id }, options)) === 'unfinished') return 'unfinished';
  }
  return runTicket(memory, ticket, options);
}
