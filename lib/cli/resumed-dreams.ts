import { setTimeout as sleep } from 'node:timers/promises';
import { pathOf } from '../client/http.js';
import type { Dream } from '../memory/dream/dream.js';
import type { DreamReport } from '../memory/govern/undo/dream-report.js';
import type { ApiClient } from './api-client.js';
import { withEveryChange } from './await-dream.js';
import { interruption } from './process.js';
import { say } from './terminal.js';

const LATEST_DREAMS = 10;
/** A dream that found its space taken tries again after a second. */
const POLLS = 30;
const POLL_MS = 100;

const isOver = ({ state }: Dream): boolean => state !== 'queued' && state !== 'running';

/** The space's dreams that were cut short or are still at work, oldest first. */
export async function unfinishedDreams(api: ApiClient, space: string): Promise<Dream[]> {
  const latest = await api.list<Dream>('/v1/dreams', { space }, LATEST_DREAMS);
  return latest.filter((dream) => !isOver(dream)).reverse();
}

/** Their reports, once a later dream of their space is over. It does not wait for one that nothing has taken up. */
export async function reportsOfResumed(api: ApiClient, dreams: readonly Dream[]): Promise<DreamReport[]> {
  const reports: DreamReport[] = [];
  for (const { id } of dreams) {
    let dream = await api.get<Dream>(pathOf('dreams', id));
    for (let poll = 0; poll < POLLS && !isOver(dream); poll++) {
      await sleep(POLL_MS, undefined, { signal: interruption });
      dream = await api.get<Dream>(pathOf('dreams', id));
    }
    if (isOver(dream)) reports.push(await withEveryChange(api, dream));
    else say(`The earlier dream ${id} is still ${dream.state}. \`somni dream show\` has its changes so far.`);
  }
  return reports;
}
