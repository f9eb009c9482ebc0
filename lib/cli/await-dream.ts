import { setTimeout as sleep } from 'node:timers/promises';
import { pathOf } from '../client/http.js';
import type { Dream } from '../memory/dream/dream.js';
import type { DiffEntry } from '../memory/govern/undo/diff.js';
import type { DreamReport } from '../memory/govern/undo/dream-report.js';
import { counted } from '../wording/phrases.js';
import type { ApiClient } from './api-client.js';
import { interruption } from './process.js';
import { withProgress } from './progress.js';

const FIRST_POLL_MS = 20;
const SLOWEST_POLL_MS = 500;

/** Waits for a dream to end, showing its progress. */
export function awaitDream(api: ApiClient, id: string): Promise<DreamReport> {
  return withProgress(async (report) => {
    for (let pauseMs = FIRST_POLL_MS; ; pauseMs = Math.min(SLOWEST_POLL_MS, 1.5 * pauseMs)) {
      const dream = await api.get<Dream>(pathOf('dreams', id));
      if (dream.state !== 'queued' && dream.state !== 'running') return withEveryChange(api, dream);
      const { read, skipped, failed, pending } = dream.sessions;
      const done = read + skipped + failed;
      report(
        `${dream.dryRun ? 'Previewing' : 'Dreaming'} in ${dream.space}: ${done} of ${counted(done + pending, 'session')}. ${dream.summary}`,
      );
      await sleep(pauseMs, undefined, { signal: interruption });
    }
  });
}

/** A report holds only its first changes. */
export async function withEveryChange(api: ApiClient, dream: Dream): Promise<DreamReport> {
  return { ...dream, changes: await api.list<DiffEntry>(`${pathOf('dreams', dream.id)}/changes`) };
}
