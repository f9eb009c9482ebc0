import { join } from 'node:path';
import type { Problem } from '../../../lib/api/problem.js';
import type { Reply } from '../../harness/server.js';
import type { Log } from '../../large/sessions.js';
import { recovery, refusalOf, says } from '../aftermath.js';
import { Logs, SPACE } from '../logs.js';
import { PrivateDisk } from '../private-disk.js';
import type { Case, Rig } from '../rig.js';

/** The write-ahead log has room for some writes in what it already holds. */
const MOST_TRIES = 2000;

/** The disk fills under a running server, which must recover with no restart. */
export const fullDisk: Case = async (rig) => {
  const { disk, folder } = await diskFor(rig);
  const server = await rig.serve(folder, { through: disk.through });
  const logs = new Logs(rig.effort.seed);
  const acknowledged = logs.take(10);
  await server.call('POST', '/v1/logs', acknowledged);
  disk.fill();

  let refused: { reply: Reply; log: Log } | undefined;
  for (let tries = 0; !refused && tries < MOST_TRIES; tries++) {
    const [log] = logs.take(1) as [Log];
    const reply = await server.send('POST', '/v1/logs', log);
    if (reply.status === 202) acknowledged.push(log);
    else refused = { reply, log };
  }
  if (!refused) throw new Error('A full disk refused no log.');
  const context = await server.send('POST', '/v1/inject', { space: SPACE, task: 'Which figures are ready?' });
  await server.send('POST', '/v1/dreams', { space: SPACE });
  disk.free();
  const { status, detail }: Problem = JSON.parse(refused.reply.text);
  return [
    says('A log is answered', `${status} ${detail}`, /^503 .* is full/),
    says('An injection meanwhile', `${context.status}, ${JSON.parse(context.text).items?.length} items`, /^200, [1-9]/),
    await recovery(server, acknowledged, [refused.log]),
  ];
};

export const readOnly: Case = async (rig) => {
  const { disk, folder } = await diskFor(rig);
  const serve = () => rig.serve(folder, { through: disk.through });
  const logs = new Logs(rig.effort.seed);
  const [server, acknowledged] = [await serve(), logs.take(10)];
  await server.call('POST', '/v1/logs', acknowledged);
  await server.kill();
  disk.remount('ro');
  const refusal = await refusalOf(serve());
  disk.remount('rw');
  return [
    says('The server stops with', refusal.replace(folder, 'DIR'), /^Exit code 1: .*read-only/),
    await recovery(await serve(), acknowledged, logs.take(2)),
  ];
};

async function diskFor(rig: Rig): Promise<{ disk: PrivateDisk; folder: string }> {
  const disk = await PrivateDisk.mount(rig.folder());
  rig.atEnd(disk.remove);
  return { disk, folder: join(disk.folder, 'data') };
}
