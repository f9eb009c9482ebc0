import { dreamAll } from '../../harness/dream-all.js';
import { none } from '../../harness/figures.js';
import { recovery } from '../aftermath.js';
import { Logs, SPACE } from '../logs.js';
import type { Case } from '../rig.js';

/** Two servers start at once on a new folder. Both are sent the same logs at the same time, and both dream. */
export const twoProcesses: Case = async (rig) => {
  const [folder, logs] = [rig.folder(), new Logs(rig.effort.seed)];
  const servers = await Promise.all([rig.serve(folder), rig.serve(folder)]);
  const acknowledged = logs.take(rig.effort.quick ? 30 : 300);
  for (const log of acknowledged) await Promise.all(servers.map((server) => server.call('POST', '/v1/logs', log)));
  const read = await Promise.all(servers.map((server) => dreamAll(server, SPACE)));
  await servers[0].kill();
  return [
    none('Sessions dreamed twice or not at all', Math.abs(read.reduce((a, b) => a + b) - acknowledged.length)),
    await recovery(servers[1], acknowledged, logs.take(2)),
  ];
};
