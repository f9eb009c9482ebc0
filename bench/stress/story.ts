// A seeded run of sends, dreams, rollbacks and erasures. Each step can be begun again after a crash, as a client would.

import { isFinished } from '../../lib/memory/dream/dream.js';
import type { Job } from '../../lib/memory/govern/jobs/job.js';
import type { DreamReport } from '../../lib/memory/govern/undo/dream-report.js';
import type { Page } from '../../lib/memory/storage/pointer-list.js';
import type { Server } from '../harness/server.js';
import { Dice } from '../large/dice.js';
import type { Log } from '../large/sessions.js';
import { Logs, SPACE, USERS } from './logs.js';
import { until } from './until.js';

const LOGS_A_ROUND = 12;
const LOGS_A_REQUEST = 3;

export interface Step {
  readonly kind: 'sending' | 'dreaming' | 'rolling back' | 'erasing';
  /** @param acknowledged The logs that the server has answered for, and must hold. */
  run(server: Server, acknowledged: Set<Log>): Promise<void>;
}

/** Every other round rolls its dream back, and the rest erase a user. */
export function storyOf(seed: number, rounds: number): Step[] {
  const [logs, dice] = [new Logs(seed), new Dice(seed + 1)];
  return Array.from({ length: rounds }, (_, round) => [
    send(logs.take(LOGS_A_ROUND)),
    dream(round),
    round % 2 === 0 ? erase(dice.pick(USERS)) : rollBack(round),
  ]).flat();
}

/** What was acknowledged is never sent again, so its loss would show. */
function send(logs: readonly Log[]): Step {
  const run: Step['run'] = async (server, acknowledged) => {
    for (let next = 0; next < logs.length; next += LOGS_A_REQUEST) {
      const some = logs.slice(next, next + LOGS_A_REQUEST).filter((log) => !acknowledged.has(log));
      if (some.length > 0) await server.call('POST', '/v1/logs', some);
      for (const log of some) acknowledged.add(log);
    }
  };
  return { kind: 'sending', run };
}

/** A dream that was recorded is not asked for again, so one that never went on would show. */
function dream(round: number): Step {
  const run: Step['run'] = async (server) => {
    if (!(await dreamOf(server, round))) await server.call('POST', '/v1/dreams', { space: SPACE });
    await until('a dream', async () => hasSucceeded(await dreamOf(server, round)));
  };
  return { kind: 'dreaming', run };
}

function rollBack(round: number): Step {
  const run: Step['run'] = async (server) => {
    const path = `/v1/dreams/${(await dreamOf(server, round))?.id}`;
    if (!(await server.call<DreamReport>('GET', path)).rollback) await server.call('POST', `${path}/rollback`, {});
    await until('a rollback', async () => hasSucceeded((await server.call<DreamReport>('GET', path)).rollback));
  };
  return { kind: 'rolling back', run };
}

function erase(user: string): Step {
  const run: Step['run'] = async (server, acknowledged) => {
    for (const log of acknowledged) if (log.user === user) acknowledged.delete(log);
    const { id } = await server.call<Job>('POST', '/v1/erasures', { space: SPACE, user });
    await until('an erasure', async () => hasSucceeded(await server.call<Job>('GET', `/v1/erasures/${id}`)));
  };
  return { kind: 'erasing', run };
}

async function dreamOf(server: Server, round: number): Promise<DreamReport | undefined> {
  const { items } = await server.call<Page<DreamReport>>('GET', `/v1/dreams?space=${SPACE}&limit=1000`);
  return items.filter(({ cause }) => cause !== 'schedule').reverse()[round];
}

function hasSucceeded(work: Pick<DreamReport, 'state' | 'summary'> | undefined): boolean {
  if (work?.state === 'failed') throw new Error(`It failed: ${work.summary}`);
  return work !== undefined && isFinished(work);
}
