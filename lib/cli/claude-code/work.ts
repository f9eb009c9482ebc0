import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Dream } from '../../memory/dream/dream.js';
import type { DreamReport } from '../../memory/govern/undo/dream-report.js';
import { DAY } from '../../memory/ports/clock.js';
import type { Logger } from '../../memory/ports/logger.js';
import type { ApiClient } from '../api-client.js';
import { awaitDream } from '../await-dream.js';
import { readSettings } from '../settings.js';
import { listSpaces } from '../spaces.js';
import { drain } from './drain.js';
import { pathsIn } from './files.js';
import { addJob } from './jobs.js';
import { withMemory } from './open-memory.js';
import { dropMarksOfGoneTranscripts, everyMark } from './sent-marks.js';
import { sessionsFolder } from './session-state.js';
import type { Target } from './target.js';
import { withSubagents } from './transcripts.js';

/** As long as Claude Code keeps a session by default. */
const STATE_KEPT_MS = 30 * DAY;

/** Captures what waits, and then dreams. The two have a lock each, so that a long dream holds up no capture. */
export async function work(target: Target, logger: Logger): Promise<void> {
  await drain(target, 'captures', logger, async (job) => {
    // A session that ends before its first prompt has no transcript.
    if (!existsSync(job.transcript)) return;
    const config = await readSettings(target.data);
    const { capture } = await import('./capture.js');
    const sent = everyMark(target);
    await withMemory(config, logger, async ({ api }) => {
      for (const transcript of withSubagents(job.transcript)) {
        const { skipped, isRefused } = await capture(api, target, { ...job, transcript }, sent);
        if (isRefused) throw new Error(`the log was refused: ${skipped.at(-1)?.reason}`);
        if (skipped.length > 0) logger.warn('Part of a transcript was skipped.', { ...skipped[0] });
      }
    });
    // A server dreams by itself. A model would be paid to read the session again after each turn.
    if (!config.url && (job.ended || !config.model)) addJob(target, 'dreams', { space: job.space });
  });
  await drain(target, 'dreams', logger, async ({ space }) => {
    await withMemory(await readSettings(target.data), logger, async ({ api }) => {
      const dream = await dreamIfPending(api, space);
      if (dream?.state === 'failed') logger.warn('A dream failed. `somni dream show` says why.', { dream: dream.id });
    });
  });
  tidy(target, logger);
}

export async function dreamIfPending(api: ApiClient, space: string): Promise<DreamReport | undefined> {
  if (!(await listSpaces(api)).some((one) => one.space === space && one.pending > 0)) return undefined;
  return awaitDream(api, (await api.post<Dream>('/v1/dreams', { space })).id);
}

function tidy(target: Target, logger: Logger): void {
  const isOld = (path: string): boolean =>
    (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) < Date.now() - STATE_KEPT_MS;
  const givenUp = ['captures', 'dreams'].flatMap((queue) => pathsIn(join(target.stateFolder, queue))).filter(isOld);
  if (givenUp.length > 0) logger.warn('Jobs that failed for 30 days were given up.', { jobs: givenUp.length });
  for (const path of [...givenUp, ...pathsIn(sessionsFolder(target)).filter(isOld)]) rmSync(path, { force: true });
  dropMarksOfGoneTranscripts(target, isOld);
}
