import type { Dream } from '../../dream/dream.js';
import type { Journal } from '../../dream/journal.js';
import type { Memory } from '../../memory.js';
import { isLive, LIVE_STATUSES, type Note } from '../../notes/note.js';
import { statusList } from '../../notes/note-store.js';
import { isoTime } from '../../ports/clock.js';
import type { Row, Write } from '../../ports/table.js';
import { hashKey, type SpaceRef, spaceKey } from '../../scope.js';
import { readPointers } from '../../storage/pointer-list.js';
import { retryOnConflict } from '../../storage/retry.js';
import { getRow, queryAll, writeInSteps } from '../../storage/rows.js';
import { joined } from './hold.js';
import { rebase } from './rebase.js';
import { type HeldChange, isGuarded, type Step } from './review.js';
import { addStepWrites, getReview, newReview, removalsPartition } from './review-store.js';

const MASS_CHANGE = "One dream would take a large share of the space's notes out of use.";

/** What a dream learns and then corrects by itself is no loss to anyone. */
export function isOlderThan(dream: Dream, note: Note): boolean {
  return note.author !== `dream:${dream.id}` || note.createdAt < dream.createdAt;
}

/** Counts the space's live notes, up to `limit`. With `madeUntil`, only those that existed by that time. */
export async function countLive(memory: Memory, { ref }: Journal, limit: number, madeUntil?: string): Promise<number> {
  const lists = LIVE_STATUSES.map((status) => statusList(spaceKey(ref), status));
  const after = madeUntil && `${madeUntil}~`;
  return (await readPointers(memory.table, lists, { limit, descending: true, after })).length;
}

/** Keeps a removal until the dream's end. The first word on a note stands, though a disputed note is tested further. */
export async function putOffWrites(memory: Memory, ref: SpaceRef, step: Step): Promise<Write[]> {
  const put = { partition: removalsPartition(ref), sort: step.subject };
  const earlier = (await getRow<Step>(memory.table, put))?.value;
  if (!earlier || isOvertaken(earlier.changes[0], step.changes[0].base)) return [{ put, value: step }];
  const next = earlier.changes[0].type === 'dispute' ? joined(earlier, step) : earlier;
  return next === earlier ? [] : [{ put, value: next }];
}

/** Applies the removals that were put off, or holds them all as one review if they are too many. Safe to repeat. */
export async function settlePutOff(memory: Memory, journal: Journal): Promise<void> {
  const rows = await queryAll<Step>(memory.table, removalsPartition(journal.ref));
  if (rows.length === 0) return;
  const id = `r_${hashKey('mass change', journal.dream.id).slice(0, 16)}`;
  const isBegun = (await getReview(memory.table, journal.ref.tenant, id)) !== undefined;
  const isMass = isBegun || (await isMassChange(memory, journal, rows.length));
  for (const row of rows) await retryOnConflict(() => settle(memory, journal, row, isMass ? id : undefined));
}

async function isMassChange(memory: Memory, journal: Journal, removals: number): Promise<boolean> {
  const { massChangeNotes, massChangeShare } = await memory.spaces.policy(journal.ref);
  if (removals < massChangeNotes) return false;
  const most = Math.floor(removals / massChangeShare);
  return (await countLive(memory, journal, most + 1, journal.dream.createdAt)) <= most;
}

async function settle(memory: Memory, journal: Journal, row: Row<Step>, reviewId?: string): Promise<void> {
  const { tenant, space } = journal.ref;
  const { partition, sort, value: step } = row;
  const done = { delete: { partition, sort } };
  const [change] = step.changes;
  const before = await memory.notes.get(tenant, change.draft.id);
  if (!before || isOvertaken(change, before.value)) return journal.commit(journal.dream, [done]);
  const draft = rebase(change, before.value);
  if (reviewId === undefined) {
    await writeInSteps(memory.table, step.writes);
    return journal.apply([{ type: change.type, draft, before }], [done]);
  }
  const { id: dream, held = 0 } = journal.dream;
  const head = await getReview(memory.table, tenant, reviewId);
  const createdAt = isoTime(memory.clock.now());
  const review =
    head?.value ?? newReview({ id: reviewId, space, kind: 'mass_change', reason: MASS_CHANGE, dream, createdAt });
  const waiting: Step = { ...step, dream, changes: [{ ...change, draft, base: before.value }] };
  await journal.commit({ ...journal.dream, held: held + 1 }, [...addStepWrites(tenant, head, review, waiting), done]);
}

/** A person has taken the note in hand meanwhile, or it was mended, or later evidence supports it. */
function isOvertaken({ base, draft }: HeldChange, now: HeldChange['base']): boolean {
  if (!base || !now || !isLive(now) || isGuarded(now)) return true;
  const isMended = JSON.stringify(now.trigger) !== JSON.stringify(base.trigger);
  return isMended || (now.supportedAt > base.supportedAt && now.supportedAt > (draft.validTo ?? ''));
}
