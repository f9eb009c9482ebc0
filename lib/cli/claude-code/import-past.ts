import { basename } from 'node:path';
import { compareText } from '../../memory/collections.js';
import { counted } from '../../wording/phrases.js';
import { type ApiClient, Refusal } from '../api-client.js';
import { awaitArrivals, DEFAULT_WAIT_SECONDS } from '../await-arrivals.js';
import type { Connection } from '../connect.js';
import { causeOf } from '../errors.js';
import type { Skip } from '../ingest/skips.js';
import { unlessInterrupted } from '../process.js';
import { withProgress } from '../progress.js';
import { repositorySpace } from '../repository-space.js';
import { type CaptureOptions, capture } from './capture.js';
import { everyMark } from './sent-marks.js';
import { configFolder } from './settings-file.js';
import type { Target } from './target.js';
import { folderOfSession, pastTranscripts, withSubagents } from './transcripts.js';
import { dreamIfPending } from './work.js';

export interface ImportedSpace {
  readonly space: string;
  /** Those with new events. */
  sessions: number;
  events: number;
  /** The dream that read them. Absent when none ran. */
  dream?: { readonly id: string; readonly state: string; readonly changes: number };
}

export interface Imported {
  readonly spaces: ImportedSpace[];
  /** Sessions that were sent before, and have nothing new. */
  readonly sentBefore: number;
  readonly skipped: Skip[];
}

/** Imports the past sessions, each into the space of its repository, and dreams on them. @param onlySpace Leaves out the others'. */
export async function importPast(
  { api, local }: Connection,
  target: Target,
  options: CaptureOptions,
  onlySpace?: string,
): Promise<Imported> {
  const bySpace = new Map<string, ImportedSpace>();
  const skipped: Skip[] = [];
  let sentBefore = 0;
  const transcripts = pastTranscripts(configFolder());
  const sent = everyMark(target);
  await withProgress(async (report) => {
    for (const [done, file] of transcripts.entries()) {
      report(`Imported ${done} of ${counted(transcripts.length, 'past session')}`);
      const folder = await folderOfSession(file).catch((error) => void skipped.push({ file, reason: causeOf(error) }));
      // Each line of a conversation names the folder.
      const home = folder && repositorySpace(folder);
      if (!home || home !== (onlySpace ?? home)) continue;
      const job = { space: target.space ?? home, user: target.user, session: basename(file, '.jsonl') };
      let [events, withheld] = [0, 0];
      for (const transcript of withSubagents(file)) {
        const summary = await capture(api, target, { ...job, transcript }, sent, options);
        skipped.push(...summary.skipped);
        events += summary.accepted;
        withheld += summary.withheld;
      }
      if (events === 0) sentBefore += Number(withheld > 0);
      else {
        const sum = bySpace.get(job.space) ?? { space: job.space, sessions: 0, events: 0 };
        bySpace.set(job.space, { ...sum, sessions: sum.sessions + 1, events: sum.events + events });
      }
    }
  });
  const spaces = [...bySpace.values()].sort((a, b) => compareText(a.space, b.space));
  if (!options.dryRun && spaces.length > 0) {
    await unlessInterrupted(local?.ready());
    if (!local) await awaitArrivals(api, [...bySpace.keys()], DEFAULT_WAIT_SECONDS);
    for (const imported of spaces) imported.dream = await dreamIfAllowed(api, imported.space);
  }
  return { spaces, sentBefore, skipped };
}

/** An agent's key cannot ask for a dream, and the server dreams unasked. */
async function dreamIfAllowed(api: ApiClient, space: string): Promise<ImportedSpace['dream']> {
  try {
    const dream = await dreamIfPending(api, space);
    return dream && { id: dream.id, state: dream.state, changes: dream.changes.length };
  } catch (error) {
    if (error instanceof Refusal && error.problem.status === 403) return undefined;
    throw error;
  }
}
