import { messageOf } from '../../lib/memory/errors.js';
import { dreamAll } from '../harness/dream-all.js';
import { counted, type Figure, none } from '../harness/figures.js';
import type { Server } from '../harness/server.js';
import type { Log } from '../large/sessions.js';
import { SPACE } from './logs.js';
import { countLost } from './lost.js';

export function says(name: string, message: string, expected: RegExp): Figure {
  return { name, measured: message, target: `says ${expected}`, met: expected.test(message) };
}

/** What a server printed that should not have started. */
export function refusalOf(starting: Promise<Server>): Promise<string> {
  return starting.then(() => 'It started.', messageOf);
}

/** Once a fault's cause is gone: a new log is taken, a dream reads all that waits, and no log is lost. */
export async function recovery(server: Server, acknowledged: readonly Log[], more: readonly Log[]): Promise<Figure> {
  await server.call('POST', '/v1/logs', more);
  await dreamAll(server, SPACE);
  const logs = [...acknowledged, ...more];
  return none(`Logs lost or doubled afterwards, of ${counted(logs.length)}`, await countLost(server, logs));
}
