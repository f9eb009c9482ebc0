import { setImmediate as breathe } from 'node:timers/promises';
import { groupBy } from '../../collections.js';
import type { Change, Dream } from '../../dream/dream.js';
import { dreamHeadKey, dreamPartition } from '../../dream/dream-store.js';
import { SomniError } from '../../errors.js';
import type { Memory } from '../../memory.js';
import { isLive, type Note } from '../../notes/note.js';
import type { DreamTicket } from '../../ports/index.js';
import type { Row, Write } from '../../ports/table.js';
import { retryOnConflict } from '../../storage/retry.js';
import { getRow, queryAll } from '../../storage/rows.js';
import type { JobRun, JobRunner } from '../jobs/job-run.js';
import { withdrawReviewsOf } from '../review/withdraw.js';
import { type DreamVersion, type Plan, planUndo } from './plan.js';
import { restore } from './restore.js';
import { summarizeRollback } from './rollback-report.js';
import {
  allOutcomes,
  type Outcome,
  outcomeWrite,
  type RollbackState,
  undoneVersions,
  undoneWrite,
} from './rollback-store.js';
import { yieldWrite } from './topic-holder.js';

const MAX_SUCCESSORS = 100;

/** One attempt at a rollback. */
interface Undoing {
  readonly memory: Memory;
  readonly run: JobRun<RollbackState>;
  readonly ticket: DreamTicket;
  readonly model?: string;
  /** The versions still to undo, by note. The note that the dream changed last comes first. */
  readonly work: Map<string, DreamVersion[]>;
  readonly outcomes: Map<string, Outcome>;
}

/** Undoes a dream a note at a time. Each note's outcome is committed with its version, so a crash repeats nothing. */
export const runRollback: JobRunner<RollbackState> = async (memory, run) => {
  const ticket = { tenant: run.tenant, id: run.state.dream };
  const { space, model } = (await readDream(memory, ticket)).value;
  await run.holding(space, async () => {
    if (!run.state.dryRun) {
      // These go first, so that none is approved behind the rollback's back.
      const reviews = await withdrawReviewsOf(memory, { tenant: run.tenant, space }, ticket.id);
      if (reviews > 0) await run.save(run.state, { reviews });
    }
    const outcomes = await allOutcomes(memory.table, ticket, run.job.id);
    const undoing = { memory, run, ticket, model: model?.name, outcomes, work: await workLeft(memory, ticket) };
    for (const id of undoing.work.keys()) await undoNote(undoing, id);
    if (!run.state.dryRun) await retryOnConflict(() => closeDream(undoing));
  });
  return summarizeRollback(run.job.counts, run.state);
};

async function readDream(memory: Memory, ticket: DreamTicket): Promise<Row<Dream>> {
  const row = await getRow<Dream>(memory.table, dreamHeadKey(ticket));
  if (!row) throw new SomniError('not_found', 'The dream no longer exists.');
  return row;
}

async function workLeft(memory: Memory, ticket: DreamTicket): Promise<Undoing['work']> {
  const undone = await undoneVersions(memory.table, ticket);
  const changes = (await queryAll<Change>(memory.table, dreamPartition(ticket), 'change#'))
    .map(({ value }) => value)
    .filter(({ note, version }) => version > (undone.get(note) ?? 0));
  const byNote = [...groupBy(changes.reverse(), ({ note }) => note)];
  return new Map(byNote.map(([id, own]) => [id, own.toSorted((a, b) => a.version - b.version)]));
}

async function undoNote(undoing: Undoing, id: string): Promise<void> {
  const { memory, run, ticket, work, outcomes } = undoing;
  const versions = work.get(id);
  work.delete(id);
  if (!versions || outcomes.has(id)) return;
  run.signal?.throwIfAborted();
  // Local storage never waits, and the lease is renewed by a timer.
  await breathe();
  await retryOnConflict(async () => {
    const plan = await besideSuccessor(undoing, withinRights(run.state, await planUndo(memory, ticket, id, versions)));
    const { undo, ...words } = plan;
    const save = async (writes: readonly Write[], made?: Note): Promise<void> => {
      const outcome = { note: id, ...words, version: made?.version };
      const isSettled = !run.state.dryRun && outcome.outcome !== 'conflict';
      await run.save(run.state, { [outcome.outcome]: 1 }, [
        ...writes,
        outcomeWrite(ticket, run.job.id, outcome),
        ...(isSettled ? [undoneWrite(ticket, id, Math.max(...versions.map(({ version }) => version)))] : []),
      ]);
      outcomes.set(id, outcome);
    };
    if (!undo || run.state.dryRun) return save([]);
    const yields = await yieldWrites(undoing, undo.made);
    const by = { author: `job:${run.job.id}`, reason: `Rolled back with dream ${ticket.id}.` };
    await restore(memory, { ...undo, ...by, tenant: ticket.tenant, model: undoing.model }, (writes, note) =>
      save([...writes, ...yields], note),
    );
  });
}

/** A space's dream also ages the notes that were widened from it. As conflicts, they are left for a second rollback. */
function withinRights({ isTied }: RollbackState, plan: Plan): Plan {
  if (!isTied || plan.undo?.present.value.visibility !== 'tenant') return plan;
  return {
    outcome: 'conflict',
    reason: "It is the tenant's note, which a key that is tied to some spaces cannot change.",
  };
}

/** A note and the one that replaced it go back together, or the question that they answer would have two answers. */
async function besideSuccessor(undoing: Undoing, plan: Plan): Promise<Plan> {
  const successor = plan.undo && isLive(plan.undo.content) ? plan.undo.made.supersededBy : undefined;
  if (successor === undefined) return plan;
  await undoNote(undoing, successor);
  if (undoing.outcomes.get(successor)?.outcome !== 'conflict') return plan;
  let id: string | undefined = successor;
  for (let hops = 0; id !== undefined && hops < MAX_SUCCESSORS; hops++) {
    const heir: Note | undefined = (await undoing.memory.notes.get(undoing.ticket.tenant, id))?.value;
    if (heir && isLive(heir))
      return { outcome: 'conflict', reason: `It stays out of use, as ${id} holds in its place and is kept.` };
    id = heir?.supersededBy;
  }
  return plan;
}

async function yieldWrites({ memory, ticket }: Undoing, { id, version, supersededBy, merged }: Note): Promise<Write[]> {
  // A note that was superseded from its first version never held its topic.
  if (supersededBy === undefined || merged || version === 1) return [];
  return (await memory.notes.get(ticket.tenant, supersededBy)) ? [yieldWrite(ticket.tenant, supersededBy, id)] : [];
}

async function closeDream({ memory, run, ticket }: Undoing): Promise<void> {
  const { value, stamp } = await readDream(memory, ticket);
  const dream: Dream = { ...value, state: 'rolled_back', rolledBackBy: run.job.id };
  await run.save(run.state, {}, [{ put: dreamHeadKey(ticket), value: dream, expect: stamp }]);
}
