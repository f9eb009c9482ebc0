import { unique } from '../../collections.js';
import { type Dream, isFinished } from '../../dream/dream.js';
import { type NoteChange, stageChanges, stageVersion } from '../../dream/versions.js';
import { SomniError } from '../../errors.js';
import type { Memory } from '../../memory.js';
import { recordGrowth } from '../../notes/growth.js';
import { isLive } from '../../notes/note.js';
import { requireRightTo } from '../../notes/read-note.js';
import { keyOf, type Row, type Write } from '../../ports/table.js';
import { spaceKey } from '../../scope.js';
import { retryOnConflict } from '../../storage/retry.js';
import { firstOfEachKey, getRow, writeInSteps } from '../../storage/rows.js';
import { authorOf, type Principal } from '../access.js';
import { personalKeys, readFence } from '../erase/fence.js';
import { keptNarrowKey } from './assertions.js';
import { getDream, releaseWrites, settledWrite } from './dream-record.js';
import { inspect, type Staleness } from './inspect.js';
import { withRiskHandedOn } from './merged-risk.js';
import { approvedChanges, rejectedChanges } from './outcome.js';
import { refusalWrites } from './refusals.js';
import { notesOf, type Review, type Step } from './review.js';
import { closeStepWrites, getReview, stepKey } from './review-store.js';
import { uphold } from './uphold.js';
import { approves, progressWrites, type Ruling } from './verdict.js';

/** Two notes' writes, beside the review's own, fill a transaction. */
const CHANGES_A_COMMIT = 2;

/** Decides one waiting step, unless it is stale. Gives nothing once it is decided, also if another did that first. */
export function decideStep(
  memory: Memory,
  id: string,
  subject: string,
  ruling: Ruling,
): Promise<Staleness | undefined> {
  const { caller } = ruling;
  const { tenant } = caller;
  return retryOnConflict(async () => {
    const row = await getReview(memory.table, tenant, id);
    const step = (await getRow<Step>(memory.table, stepKey(tenant, id, { subject })))?.value;
    if (!row || !step) return undefined;
    const review = row.value;
    for (const { draft } of step.changes) requireRightTo(caller, draft);
    const dream = await getDream(memory, tenant, step.dream);
    await requireCalm(memory, tenant, review, step, dream?.value);
    const inspection = await inspect(memory, tenant, step);
    const { stale } = inspection;
    if (approves(ruling) && stale && !(ruling.force && stale === 'changed')) return stale;

    const closing = [
      ...progressWrites(memory, row, ruling),
      ...closeStepWrites(tenant, review, step, approves(ruling) ? 'applied' : 'declined'),
    ];
    if (approves(ruling)) {
      await approve(memory, caller, step, await approvedChanges(memory, review, step, inspection, ruling), closing);
    } else {
      const lost = await rejectedChanges(memory, review, step, inspection, ruling);
      if (stale !== 'obsolete') await writeInSteps(memory.table, marksOf(tenant, review, step));
      const { changes, writes } = await uphold(memory, review, step, inspection, ruling, lost);
      const released = await releaseWrites(memory, tenant, step.dream);
      await commit(memory, caller, changes, undefined, [...closing, ...writes, ...released]);
    }
    return undefined;
  });
}

/** Rows that keep the same evidence from proposing it again. */
function marksOf(tenant: string, { widens }: Review, step: Step): Write[] {
  if (!widens) return refusalWrites(tenant, step.changes);
  return widens.from.map((note) => ({ put: keptNarrowKey(tenant, note), value: true }));
}

/** A running dream writes its own report, and an erasure must not be outrun. */
async function requireCalm(
  memory: Memory,
  tenant: string,
  { space }: Review,
  step: Step,
  dream?: Dream,
): Promise<void> {
  if (dream && !isFinished(dream)) {
    throw new SomniError('version_conflict', `Dream ${dream.id} is still adding to it. Decide once that has ended.`);
  }
  const people = notesOf(step).flatMap(({ user, evidence }) => [{ user }, ...evidence]);
  const keys = people.flatMap((whose) => personalKeys({ ...whose, tenant, space }));
  if ((await readFence(memory.table, unique([spaceKey({ tenant, space }), ...keys]))).job) {
    throw new SomniError('busy', 'An erasure that bears on it is running. Try again.');
  }
}

async function approve(
  memory: Memory,
  caller: Principal,
  step: Step,
  changes: readonly NoteChange[],
  closing: readonly Write[],
): Promise<void> {
  const { tenant } = caller;
  const { topic } = step;
  const [first] = changes;
  // Links and marks may be too many for the transaction, and do no harm without it.
  await writeInSteps(
    memory.table,
    step.writes.filter((write) => keyOf(write).partition !== topic?.partition),
  );
  const answer = topic && first && isLive(first.draft) ? [{ put: topic, value: first.draft.id }] : [];
  const dream = await getDream(memory, tenant, step.dream);
  await commit(memory, caller, changes.slice(0, CHANGES_A_COMMIT), dream, [...closing, ...answer]);

  // Only a widening has more: further notes that the new one takes in. One that is missed is a mere duplicate.
  for (const change of changes.slice(CHANGES_A_COMMIT)) {
    await retryOnConflict(async () => {
      const before = await memory.notes.get(tenant, change.draft.id);
      if (!before || before.stamp !== change.before?.stamp) return;
      await commit(memory, caller, [change], await getDream(memory, tenant, step.dream), [], 0);
    });
  }
}

/** With a dream, the changes become that dream's, so that its diff shows them and its rollback takes them back. */
async function commit(
  memory: Memory,
  caller: Principal,
  changes: readonly NoteChange[],
  dream: Row<Dream> | undefined,
  alongside: readonly Write[],
  settled = 1,
): Promise<void> {
  const { tenant } = caller;
  const writes = [...alongside];
  if (dream) {
    const staged = await stageChanges(memory, tenant, dream.value, changes);
    writes.push(...staged.writes, settledWrite(tenant, dream, staged.counts, settled));
  } else {
    for (const change of await withRiskHandedOn(memory, tenant, changes)) {
      const note = await stageVersion(memory, tenant, change, authorOf(caller));
      writes.push(...memory.notes.writes(tenant, change.before, note));
    }
  }
  await memory.table.transact(firstOfEachKey(writes));
  for (const { before, draft } of changes) recordGrowth(memory.metrics, before?.value, draft);
}
