import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../../../lib/memory/collections.js';
import { LEASE_SECONDS } from '../../../lib/memory/dream/lease.js';
import { NOTE_STATUSES, type Note } from '../../../lib/memory/notes/note.js';
import { SECOND } from '../../../lib/memory/ports/clock.js';
import type { Page } from '../../../lib/memory/storage/pointer-list.js';
import { counted, millisecondsOf, none } from '../../harness/figures.js';
import type { Server } from '../../harness/server.js';
import { Dice } from '../../large/dice.js';
import type { Log } from '../../large/sessions.js';
import { SPACE } from '../logs.js';
import { countLost } from '../lost.js';
import type { Case, Rig } from '../rig.js';
import { type Step, storyOf } from '../story.js';

const KILLS = { quick: 12, full: 204 };
const KILLS_A_STEP = 2;
const STEPS_A_ROUND = 3;

/** The same story twice: undisturbed, and with SIGKILL at random moments of every step. */
export const kills: Case = async (rig) => {
  const { seed, quick } = rig.effort;
  const rounds = KILLS[quick ? 'quick' : 'full'] / KILLS_A_STEP / STEPS_A_ROUND;
  const calm = await rig.serve(rig.folder());
  const durations: number[] = [];
  for (const step of storyOf(seed, rounds)) durations.push(await millisecondsOf(() => step.run(calm, new Set())));
  const expected = await notesOf(calm);
  await calm.stop();

  const [folder, dice, acknowledged] = [rig.folder(), new Dice(seed + 2), new Set<Log>()];
  const hits: { kind: Step['kind']; wasCutShort: boolean }[] = [];
  let server = await restart(rig, folder, 0);
  for (const [n, step] of storyOf(seed, rounds).entries()) {
    for (let attempt = 0; attempt < KILLS_A_STEP; attempt++) {
      const wasCutShort = await killDuring(server, step.run(server, acknowledged), dice.below(durations[n] ?? 0));
      server = await restart(rig, folder, hits.push({ kind: step.kind, wasCutShort }));
    }
    await step.run(server, acknowledged);
  }

  const found = await notesOf(server);
  const differing = [
    ...expected.filter((note) => !found.includes(note)),
    ...found.filter((note) => !expected.includes(note)),
  ];
  for (const note of differing) console.error(expected.includes(note) ? 'Only undisturbed:' : 'Only with kills:', note);
  return [
    ...[...groupBy(hits, ({ kind }) => kind)].map(([kind, ofKind]) => ({
      name: `Kills while ${kind}`,
      measured: `${ofKind.length}, of which ${ofKind.filter(({ wasCutShort }) => wasCutShort).length} before it had ended`,
    })),
    none(`Logs lost or doubled, of ${counted(acknowledged.size)}`, await countLost(server, [...acknowledged])),
    none(
      `Notes that differ from the undisturbed ${counted(expected.length)}`,
      differing.length + Math.abs(found.length - expected.length),
    ),
  ];
};

/** Each start finds the clock past the dead process's lease, so that the run need not wait for that. */
function restart(rig: Rig, folder: string, starts: number): Promise<Server> {
  const shift = `const{now}=Date;Date.now=()=>now()+${starts * (LEASE_SECONDS + 1) * SECOND}`;
  return rig.serve(folder, { env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(shift)}` } });
}

/** Whether the kill came before the work had ended. */
async function killDuring(server: Server, work: Promise<void>, afterMs: number): Promise<boolean> {
  const killing = sleep(afterMs).then(() => server.kill());
  const [outcome] = await Promise.allSettled([work]);
  await killing;
  if (outcome.status === 'rejected' && !/^E[A-Z]+$/.test(outcome.reason.code ?? '')) throw outcome.reason;
  return outcome.status === 'rejected';
}

/** Notes of every status, without the ids and the wall-clock times that differ between any two runs. */
async function notesOf(server: Server): Promise<string[]> {
  const notes: Note[] = [];
  for (const status of NOTE_STATUSES) {
    for (let cursor: string | null = ''; cursor !== null; ) {
      const query = new URLSearchParams({ space: SPACE, status, ...(cursor ? { cursor } : {}) });
      const page: Page<Note> = await server.call('GET', `/v1/notes?${query}`);
      notes.push(...page.items);
      cursor = page.next;
    }
  }
  return notes.map(({ kind, status, user, text, version, sources, confidence, record, trigger, evidence }) =>
    JSON.stringify({ kind, status, user, text, version, sources, confidence, record, trigger, evidence }),
  );
}
