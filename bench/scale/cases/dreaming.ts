import { dreamAll } from '../../harness/dream-all.js';
import { counted, none, percentile, ratio } from '../../harness/figures.js';
import { SPACE } from '../bulk.js';
import { readLogs, readTasks } from '../data.js';
import { Injector } from '../injector.js';
import { notesFolder } from '../note-folders.js';
import type { Case } from '../workshop.js';

const NOTES = 10_000;
const ROUNDS = 3;
const SESSIONS_A_ROUND = { intercode: 120, clbench: 40, memora: 20 };
const WARM_UP = 50;
const IDLE_A_SIDE = 100;
/** Seldom, as asking is work for the server too. */
const POLL_MS = 200;

/** Inject during dreams over recorded sessions in its own space, against inject just before and after each. */
export const dreaming: Case = async (workshop) => {
  const { dataFolder } = workshop.settings;
  const server = await workshop.serve(await notesFolder(workshop, NOTES));
  const injector = new Injector(server);
  const tasks = readTasks(dataFolder);
  let asked = 0;
  const timeWhile = async (goesOn: (done: number) => boolean): Promise<number[]> => {
    const times: number[] = [];
    while (goesOn(times.length)) times.push(await injector.time(tasks[asked++ % tasks.length] as string));
    return times;
  };
  await timeWhile((done) => done < WARM_UP);
  injector.degraded = 0;

  const [idle, busy]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [suite, count] of Object.entries(SESSIONS_A_ROUND)) {
      for (const log of readLogs(dataFolder, suite).slice(round * count, (round + 1) * count)) {
        await server.call('POST', '/v1/logs', { ...log, space: SPACE, session: `${log.space}-${log.session}` });
      }
    }
    idle.push(...(await timeWhile((done) => done < IDLE_A_SIDE)));
    let isDreaming = true;
    const dream = dreamAll(server, SPACE, POLL_MS).finally(() => {
      isDreaming = false;
    });
    const [times] = await Promise.all([timeWhile(() => isDreaming), dream]);
    busy.push(...times);
    idle.push(...(await timeWhile((done) => done < IDLE_A_SIDE)));
  }
  const against = (percent: number, atMost?: number) =>
    ratio(
      `Inject p${percent}, dreaming against idle`,
      percentile(busy, percent),
      percentile(idle, percent),
      'ms',
      atMost,
    );
  return [
    against(50),
    against(95, 2),
    against(99),
    { name: 'Injections during the dreams', measured: counted(busy.length) },
    none('Degraded answers', injector.degraded),
  ];
};
