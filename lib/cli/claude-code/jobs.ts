import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { pathsIn, replaceFile } from './files.js';
import type { Target } from './target.js';

export interface CaptureJob {
  readonly transcript: string;
  readonly session: string;
  readonly space: string;
  readonly user?: string;
  /** The session is over. */
  readonly ended?: boolean;
}

/** Work for a helper, one file a job. A file stays until its job is done, so neither a fault nor a crash loses it. */
export interface Jobs {
  readonly captures: CaptureJob;
  readonly dreams: { readonly space: string };
}

export function addJob<Queue extends keyof Jobs>(target: Target, queue: Queue, job: Jobs[Queue]): void {
  replaceFile(join(target.stateFolder, queue, `${Date.now()}-${randomUUID()}.json`), JSON.stringify(job));
}

/** Oldest first. */
export function jobFiles(target: Target, queue: keyof Jobs): string[] {
  return pathsIn(join(target.stateFolder, queue)).filter((path) => path.endsWith('.json'));
}

export function countJobs(target: Target): number {
  return jobFiles(target, 'captures').length + jobFiles(target, 'dreams').length;
}
