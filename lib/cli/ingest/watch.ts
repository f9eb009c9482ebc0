import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { UNFINISHED_LINE } from '../../memory/capture/intake/left-out.js';
import { Owners } from '../../memory/capture/intake/owners.js';
import { counted } from '../../wording/phrases.js';
import { Refusal } from '../api-client.js';
import type { Connection } from '../connect.js';
import { CommandError } from '../errors.js';
import { beforeInterruption, interruption, unlessInterrupted } from '../process.js';
import { print, printJson, say } from '../terminal.js';
import { changeLine } from '../views/ingest.js';
import { someOf } from '../views/words.js';
import { changedFiles } from './changed-files.js';
import { Held } from './held.js';
import { type FileSummary, type IngestOptions, ingestSources } from './ingest.js';
import { type Known, News } from './news.js';
import { fileSource } from './sources.js';

/** A file that has dropped out is sent whole at its next change, and the server stores nothing twice. */
const FILES_REMEMBERED = 100;
const LONGEST_WAIT_SECONDS = 30;

/** Stores what the paths hold and what is added to them, until Ctrl-C. */
export async function watchPaths(
  { api, local }: Connection,
  paths: readonly string[],
  options: IngestOptions,
): Promise<void> {
  const known = new LRUCache<string, Known>({ max: FILES_REMEMBERED });
  let held = new Held(new Owners(options.user !== undefined), true);

  const ingestFile = async (path: string): Promise<void> => {
    if (!existsSync(path)) return void known.delete(path);
    const before = known.get(path);
    const news = new News(before);
    const stillHeld = held.copy();
    const summary = await ingestSources(api, [fileSource(path)], options, () => undefined, news.sieve, stillHeld);
    const waiting = stillHeld.eventsOf(path);
    if (waiting > held.eventsOf(path))
      say(`${path}: ${counted(waiting, 'event')} held back until more of the conversation is written`);
    held = stillHeld;
    const [file] = summary.files as [FileSummary];
    const { [UNFINISHED_LINE]: _, ...leftOutInAll } = file.leftOut;
    known.set(path, { marks: news.marks, leftOut: leftOutInAll });

    const change = { ...file, leftOut: news.leftOutSince(leftOutInAll) };
    const isEmpty = file.noConversation && Object.keys(file.leftOut).length === 0;
    if (isEmpty || (before && summary.sessions === 0 && summary.skipped.length === 0)) return;
    if (options.json) printJson({ ...summary, leftOut: change.leftOut, files: [change] });
    else print([changeLine(summary, change) + (news.isCut ? '; its end is not written yet' : '')]);
  };

  beforeInterruption(async () => {
    const { accepted } = await ingestSources(api, [], options, () => undefined, undefined, held.copy());
    if (accepted > 0) say(`${options.dryRun ? 'Would store' : 'Stored'} ${counted(accepted, 'event')} held back.`);
  });

  try {
    const onCaughtUp = (): void => say(`Watching ${someOf(paths)}. Stop with Ctrl-C.`);
    for await (const path of changedFiles(paths, onCaughtUp)) {
      await untilTaken(() => ingestFile(path));
      if (!options.dryRun) await unlessInterrupted(local?.finishIndexing(() => undefined));
    }
  } catch (error) {
    if (!interruption.aborted) throw error;
    say('Stopped watching. What was sent is kept, and the same command adds the rest.');
  }
}

/** Waits for a server that is down. The files are the queue, so nothing is lost meanwhile. */
async function untilTaken(send: () => Promise<void>): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      const isFinal = error instanceof Refusal && error.problem.status < 500 && error.problem.status !== 429;
      if (isFinal || !(error instanceof CommandError) || interruption.aborted) throw error;
      if (attempt === 0) say(`${error.message} Trying again until it answers.`);
      await sleep(1000 * Math.min(LONGEST_WAIT_SECONDS, 2 ** (attempt - 1)), undefined, { signal: interruption });
    }
  }
}
