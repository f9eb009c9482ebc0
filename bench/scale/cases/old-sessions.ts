import { dreamAll } from '../../harness/dream-all.js';
import { counted, millisecondsOf, percentile, ratio } from '../../harness/figures.js';
import type { Server } from '../../harness/server.js';
import { SPACE } from '../bulk.js';
import { fillSessions } from '../fill-sessions.js';
import { generatedSessions } from '../sessions.js';
import type { Case } from '../workshop.js';

const [FEW, MANY] = [1000, 100_000];
const NEW_SESSIONS = 100;
const ROUNDS = 5;

/** Dreams over the same new sessions, beside few old ones in the same space and beside many, in turn. */
export const oldSessions: Case = async (workshop) => {
  const { dataFolder } = workshop.settings;
  const fill = (count: number): Promise<string> =>
    workshop.filled(`sessions-${count}`, (folder) => fillSessions(folder, generatedSessions(dataFolder, FEW), count));
  const folders = { few: await fill(FEW), many: await fill(MANY) };
  const servers = { few: await workshop.serve(folders.few), many: await workshop.serve(folders.many) };
  const [few, many]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const logs = generatedSessions(dataFolder, NEW_SESSIONS, FEW + round * NEW_SESSIONS);
    few.push(await timeDream(servers.few, logs));
    many.push(await timeDream(servers.many, logs));
  }
  const name = `A dream over ${NEW_SESSIONS} sessions, beside ${counted(MANY)} against ${counted(FEW)}`;
  return [
    ratio(name, percentile(many, 50), percentile(few, 50), 'ms', 1.5),
    ratio('The first of them, in a server just started', many[0] as number, few[0] as number, 'ms'),
    { name: 'Peak memory of the larger server', measured: `${servers.many.peakMegabytes().toFixed(0)} MB` },
  ];
};

async function timeDream(server: Server, logs: readonly object[]): Promise<number> {
  // One at a time, so that each has its vectors when it is answered, and the dream has none of that work.
  for (const log of logs) await server.call('POST', '/v1/logs', log);
  return millisecondsOf(async () => {
    const read = await dreamAll(server, SPACE);
    if (read !== logs.length) throw new Error(`The dream read ${read} of ${logs.length} sessions.`);
  });
}
