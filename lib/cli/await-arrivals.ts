import { setTimeout as sleep } from 'node:timers/promises';
import { counted } from '../wording/phrases.js';
import type { ApiClient } from './api-client.js';
import { interruption } from './process.js';
import { withProgress } from './progress.js';
import { listSpaces } from './spaces.js';
import { say } from './terminal.js';

/** Firehose holds a log for about a minute, and the sanitizer then needs some more. */
export const DEFAULT_WAIT_SECONDS = 150;
const FIRST_POLL_MS = 100;
const SLOWEST_POLL_MS = 5000;

/** Waits until the spaces' logs are sanitized. The time is bounded, since in a busy space some are always on their way. */
export async function awaitArrivals(api: ApiClient, spaces: readonly string[], seconds: number): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  const arriving = await withProgress(async (report) => {
    for (let pauseMs = FIRST_POLL_MS; ; pauseMs = Math.min(SLOWEST_POLL_MS, 2 * pauseMs)) {
      const wanted = (await listSpaces(api)).filter(({ space }) => spaces.includes(space));
      const count = wanted.reduce((sum, { arriving = 0 }) => sum + arriving, 0);
      const leftMs = deadline - performance.now();
      if (count === 0 || leftMs <= 0) return count;
      report(`Waiting for the logs of ${counted(count, 'session')} to arrive; --wait 0 dreams without them`);
      await sleep(Math.min(pauseMs, leftMs), undefined, { signal: interruption });
    }
  });
  if (arriving > 0)
    say(`The logs of ${counted(arriving, 'session')} are still on their way. A later dream reads them.`);
}
