import { dreamAll } from '../../harness/dream-all.js';
import { counted, type Figure, millisecondsOf, none, percentile, ratio } from '../../harness/figures.js';
import type { Server } from '../../harness/server.js';
import { SPACE } from '../bulk.js';
import { readLogs, readTasks, readTurns } from '../data.js';
import { Injector } from '../injector.js';
import { notesFolder } from '../note-folders.js';
import { noteParts } from '../note-texts.js';
import type { Case } from '../workshop.js';

const SIZES = [1000, 10_000, 100_000];
/** The most that p50 may grow on the way to each size. */
const GROWTH: Readonly<Record<number, number>> = { 10000: 2, 100000: 4 };
const WARM_UP = 20;
const TIMED = 200;
/** The servers take turns by this many tasks, so that a slow spell of the machine falls on all alike. */
const TASKS_A_TURN = 10;
const PROBES = 100;
const LEAST_SELF_RECALL = 95;
const DREAMED_SESSIONS = 100;
const MOST_MEGABYTES = 1000;

interface Side {
  readonly size: number;
  readonly server: Server;
  readonly injector: Injector;
  readonly times: number[];
}

/** Inject at three sizes of memory, and the server's resident memory at the largest. */
export const growth: Case = async (workshop) => {
  const { dataFolder } = workshop.settings;
  const folders = [];
  for (const size of SIZES) folders.push({ size, folder: await notesFolder(workshop, size) });
  const sides: Side[] = [];
  for (const { size, folder } of folders) {
    const server = await workshop.serve(folder);
    sides.push({ size, server, injector: new Injector(server), times: [] });
  }

  const tasks = readTasks(dataFolder).slice(0, WARM_UP + TIMED);
  for (const { injector } of sides) {
    for (const task of tasks.slice(0, WARM_UP)) await injector.context(task);
    injector.degraded = 0;
  }
  for (let next = WARM_UP; next < tasks.length; next += TASKS_A_TURN) {
    for (const { injector, times } of sides) {
      for (const task of tasks.slice(next, next + TASKS_A_TURN)) times.push(await injector.time(task));
    }
  }

  const figures = sides.flatMap((side, n) => timeFigures(side, sides[n - 1]));
  const turns = readTurns(dataFolder);
  for (const side of sides) figures.push(await selfRecall(side, turns));
  figures.push(
    none(
      'Degraded answers',
      sides.reduce((sum, { injector }) => sum + injector.degraded, 0),
    ),
  );
  return [...figures, ...(await memoryFigures(sides.at(-1) as Side, dataFolder))];
};

function timeFigures({ size, times }: Side, smaller: Side | undefined): Figure[] {
  if (!smaller) return [];
  return [50, 95].map((percent) =>
    ratio(
      `Inject p${percent}, ${counted(size)} notes against ${counted(smaller.size)}`,
      percentile(times, percent),
      percentile(smaller.times, percent),
      'ms',
      percent === 50 ? GROWTH[size] : undefined,
    ),
  );
}

async function selfRecall({ size, injector }: Side, turns: readonly string[]): Promise<Figure> {
  const probes = noteParts(turns, size).filter((_, n) => n % (size / PROBES) === 0);
  let found = 0;
  for (const text of probes.map((parts) => parts.join(' '))) if (holds(await injector.context(text), text)) found++;
  const name = `Notes found by their own text, among ${counted(size)}`;
  return { name, measured: `${found} of ${PROBES}`, target: `${LEAST_SELF_RECALL}`, met: found >= LEAST_SELF_RECALL };
}

/** The scorer's rule: four fifths of the text's word triples stand in the context. */
function holds(context: string, text: string): boolean {
  const wordsOf = (written: string): string[] => written.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const [flat, words] = [` ${wordsOf(context).join(' ')} `, wordsOf(text)];
  const triples = words.slice(2).map((_, n) => ` ${words.slice(n, n + 3).join(' ')} `);
  return triples.filter((triple) => flat.includes(triple)).length >= 0.8 * triples.length;
}

/** A dream first, as the process that dreams loads the model and the vectors only when it needs them. */
async function memoryFigures({ size, server }: Side, dataFolder: string): Promise<Figure[]> {
  const serving = server.peakMegabytes();
  for (const log of readLogs(dataFolder, 'memora').slice(0, DREAMED_SESSIONS)) {
    await server.call('POST', '/v1/logs', { ...log, space: SPACE });
  }
  const seconds = (await millisecondsOf(() => dreamAll(server, SPACE))) / 1000;
  const peak = server.peakMegabytes();
  return [
    { name: `Peak memory with ${counted(size)} notes, serving`, measured: `${serving.toFixed(0)} MB` },
    {
      name: `And after a dream over ${DREAMED_SESSIONS} conversations (${seconds.toFixed(1)} s)`,
      measured: `${peak.toFixed(0)} MB`,
      target: `under ${counted(MOST_MEGABYTES)} MB`,
      met: peak < MOST_MEGABYTES,
    },
  ];
}
