import { setTimeout as sleep } from 'node:timers/promises';
import type { LocalSomni } from './local.js';

const WARM_UP_MS = 3000;

/** Work begins without the embedding model if that takes long, as a first download may. */
export function readyOrLate(somni: Pick<LocalSomni, 'ready'>): Promise<void> {
  return Promise.race([somni.ready(), sleep(WARM_UP_MS, undefined, { ref: false })]);
}
