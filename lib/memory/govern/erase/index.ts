import { drainOutbox } from '../../inject/indexer.js';
import type { Memory } from '../../memory.js';
import { DAY, isoTime } from '../../ports/clock.js';
import { audienceKey, spaceKey } from '../../scope.js';
import { deletePartition, getRow } from '../../storage/rows.js';
import { plural } from '../../text.js';
import type { Job } from '../jobs/job.js';
import type { JobRun, JobRunner } from '../jobs/job-run.js';
import { jobPartition } from '../jobs/job-store.js';
import { holderKey } from '../keys/key-store.js';
import { countFound } from './counting.js';
import { eraseKeys, keysHeldBy } from './erase-access.js';
import { type ErasureState, subjectKey } from './erasure.js';
import { fenceWrite, keyOfTarget, readFence } from './fence.js';
import { enterErasure, nextUndone, tickOff } from './ledger.js';
import { type Step, Sweep } from './step.js';
import { eraseStragglers, stepsFor } from './steps.js';
import type { Erased } from './target.js';

type Run = JobRun<ErasureState>;

interface Next {
  /** Its place in the order of targets. */
  readonly key: string;
  readonly target: Erased;
}

export const runErasure: JobRunner<ErasureState> = async (memory, run) => {
  if (!run.state.receipt) {
    await revokeKeys(memory, run);
    for (let next = await nextTarget(memory, run); next; next = await nextTarget(memory, run)) {
      await sweep(memory, run, next, stepsFor(next.target));
      if (run.state.kind === 'replay') await endReplay(memory, next);
      else await enterErasure(memory, next.target, run.job.createdAt);
      await run.save(
        { ...run.state, after: next.key, within: undefined },
        run.state.kind === 'replay' ? { erasures: 1 } : {},
      );
    }
    await closeFence(memory, run);
  }
  for (let next = await nextTarget(memory, run); next; next = await nextTarget(memory, run)) {
    await sweep(memory, run, next, { eraseStragglers });
    await run.save({ ...run.state, after: next.key, within: undefined });
  }
  await deletePartition(
    memory.table,
    jobPartition({ tenant: run.tenant, id: run.job.id }),
    ({ sort }) => sort !== 'head',
  );
  if (memory.scrub) {
    await drainOutbox(memory);
    await memory.scrub();
  }
  return summaryOf(run.state, run.job);
};

/** A key that is tied to a user holds their id. It goes when they are erased in every space. */
async function revokeKeys(memory: Memory, run: Run): Promise<void> {
  const { tenant, job } = run;
  const user = (await getRow<string>(memory.table, subjectKey(tenant, job.id)))?.value;
  if (user === undefined) return;
  const holder = holderKey(tenant, user);
  await countFound(run, { keys: await keysHeldBy(memory.table, tenant, holder) });
  await eraseKeys(memory, tenant, holder, job.author);
}

async function nextTarget(memory: Memory, { tenant, job, state }: Run): Promise<Next | undefined> {
  if (state.target) return state.after ? undefined : { key: spaceKey(state.target), target: state.target };
  if (state.kind === 'replay') {
    const entry = state.receipt
      ? undefined
      : await nextUndone(memory, state.everyTenant ? undefined : tenant, state.after);
    return entry && { key: entry.sort, target: entry.value };
  }
  const user = (await getRow<string>(memory.table, subjectKey(tenant, job.id)))?.value;
  const ref = user === undefined ? undefined : await memory.spaces.nextOf(tenant, state.after);
  return ref && { key: spaceKey(ref), target: { ...ref, audience: audienceKey({ ...ref, user }) } };
}

function sweep(memory: Memory, run: Run, { key, target }: Next, steps: Record<string, Step>): Promise<void> {
  return run.holding(target, async () => {
    const partition = jobPartition({ tenant: run.tenant, id: run.job.id });
    const view = new Sweep(memory, target, run.job.id, partition, (found) => countFound(run, found));
    const begun = run.state.within?.key === key ? run.state.within : undefined;
    const names = Object.keys(steps);
    for (const [step, work] of Object.entries(steps).slice(Math.max(0, names.indexOf(begun?.step ?? '')))) {
      let cursor = begun?.step === step ? begun.cursor : undefined;
      do {
        run.signal?.throwIfAborted();
        cursor = (await work(view, cursor)).next ?? undefined;
        const following = cursor ? step : (names[names.indexOf(step) + 1] ?? step);
        await run.save({ ...run.state, within: { key, step: following, cursor }, counted: undefined });
      } while (cursor);
    }
  });
}

async function endReplay(memory: Memory, { key, target }: Next): Promise<void> {
  const fence = await readFence(memory.table, [keyOfTarget(target)]);
  await memory.table.transact([fenceWrite(keyOfTarget(target), { ...fence, at: memory.clock.now() })]);
  await tickOff(memory, key);
}

async function closeFence(memory: Memory, run: Run): Promise<void> {
  const { fence } = run.state;
  const earlier = fence ? (await readFence(memory.table, [fence])).at : 0;
  const at = Math.max(memory.clock.now(), earlier + 1);
  const { backupDays } = memory;
  const receipt = {
    erasedAt: isoTime(at),
    backupsLapseAt: backupDays === undefined ? null : isoTime(at + backupDays * DAY),
  };
  await run.save({ ...run.state, receipt, after: undefined }, {}, fence ? [fenceWrite(fence, { at })] : []);
}

function summaryOf({ kind }: ErasureState, { counts }: Job): string {
  const {
    sessions = 0,
    notesDeleted = 0,
    notesJudgedAgain = 0,
    injections = 0,
    votes = 0,
    scratchpads = 0,
    keys = 0,
    erasures = 0,
  } = counts;
  if (kind === 'replay' && erasures === 0) return 'No erasure had been undone, so nothing changed.';
  const gone = [
    sessions > 0 && plural(sessions, 'session'),
    notesDeleted > 0 && plural(notesDeleted, 'note'),
    injections > 0 && plural(injections, 'injection record'),
    votes > 0 && plural(votes, 'vote'),
    scratchpads > 0 && plural(scratchpads, 'scratchpad'),
    keys > 0 && plural(keys, 'key'),
  ].filter((part) => part !== false);
  return [
    kind === 'replay' && `Replayed ${plural(erasures, 'erasure')}.`,
    gone.length > 0
      ? `Erased ${new Intl.ListFormat('en-GB').format(gone)}.`
      : 'No session, note or record of it was stored.',
    notesJudgedAgain > 0 && `Judged ${plural(notesJudgedAgain, 'other note')} again.`,
  ]
    .filter(Boolean)
    .join(' ');
}
