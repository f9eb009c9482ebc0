import { setTimeout as sleep } from 'node:timers/promises';
import type { Dream } from '../../lib/memory/dream/dream.js';
import type { Server } from './server.js';

const POLL_MS = 25;

/** Dreams until nothing is pending, and gives the number of sessions read. */
export async function dreamAll(api: Pick<Server, 'call'>, space: string, pollMs: number = POLL_MS): Promise<number> {
  for (let read = 0; ; ) {
    let dream = await api.call<Dream>('POST', '/v1/dreams', { space });
    while (dream.state === 'queued' || dream.state === 'running') {
      await sleep(pollMs);
      dream = await api.call<Dream>('GET', `/v1/dreams/${dream.id}`);
    }
    if (dream.state !== 'done' || dream.sessions.failed > 0) throw new Error(`A dream failed: ${dream.summary}`);
    read += dream.sessions.read;
    if (dream.sessions.pending === 0) return read;
  }
}
