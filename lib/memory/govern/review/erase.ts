import { unique } from '../../collections.js';
import type { Memory } from '../../memory.js';
import { isSource } from '../../notes/correction.js';
import type { Row } from '../../ports/table.js';
import { sessionKey } from '../../scope.js';
import { readPointers } from '../../storage/pointer-list.js';
import { retryOnConflict } from '../../storage/retry.js';
import { deleteKeys, deletePartition, queryAll } from '../../storage/rows.js';
import type { Count } from '../erase/counting.js';
import { deleteNote } from '../erase/delete-note.js';
import { dreamAgain } from '../erase/followers.js';
import { covers, type Erased, type Eraser, isWholeSpace } from '../erase/target.js';
import { releaseWrites } from './dream-record.js';
import { notesOf, type Review, type Step } from './review.js';
import {
  assertionList,
  everyReview,
  getReview,
  removalsPartition,
  reviewPartition,
  reviewPointerKey,
  reviewWrites,
  STEP,
  subjectKey,
} from './review-store.js';

const PAGE = 500;

/** Drops each step that rests on anything erased, even in part, and each review that is left with none. */
export const eraseReviews: Eraser = async (memory, target, notes, count) => {
  const reviews: Review[] = [];
  for await (const review of everyReview(memory.table, target)) reviews.push(review);
  const deleted = new Set<string>();
  // Oldest first, as a wider note may have been widened in its turn.
  for (const review of reviews.toReversed()) await eraseWiderNote(memory, target, review, deleted, count);
  const gone = new Set([...notes, ...deleted]);
  const isErased = (step: Step): boolean => restsOn(step, target, gone);
  for (const { id } of reviews) await retryOnConflict(() => eraseReview(memory, target, id, isErased));
  await deletePartition<Step>(memory.table, removalsPartition(target), ({ value }) => isErased(value));
  await eraseAssertions(memory, target, gone);
};

function restsOn(step: Step, target: Erased, gone: ReadonlySet<string>): boolean {
  const cites = notesOf(step).some(
    ({ id, user, evidence }) =>
      gone.has(id) || covers(target, { user }) || evidence.some((quote) => covers(target, quote)),
  );
  return cites || step.changes.some(({ sources }) => target.session !== undefined && sources?.includes(target.session));
}

/** A wider note that no session leads to, such as that of a written note, goes with its origin. */
async function eraseWiderNote(
  memory: Memory,
  target: Erased,
  { widens, applied }: Review,
  deleted: Set<string>,
  count: Count,
): Promise<void> {
  if (!widens?.owner || applied === 0) return;
  const [origin] = await memory.notes.getMany(target.tenant, widens.from);
  const quotes = origin?.evidence.filter(isSource) ?? [];
  const goes =
    widens.from.some((id) => deleted.has(id)) ||
    (target.session
      ? quotes.length > 0 && quotes.every((quote) => covers(target, quote))
      : widens.owner === (target.audience ?? widens.owner));
  if (!goes) return;
  deleted.add(widens.into);
  if (await memory.notes.get(target.tenant, widens.into)) await count({ notesDeleted: [widens.into] });
  await deleteNote(memory, target.tenant, { id: widens.into });
}

/** Such a review is all that leads from a user to that note, so its head stays while the note does. */
async function leadsToWiderNote(memory: Memory, tenant: string, { widens }: Review): Promise<boolean> {
  return widens?.owner !== undefined && (await memory.notes.get(tenant, widens.into)) !== undefined;
}

async function eraseReview(
  memory: Memory,
  target: Erased,
  id: string,
  isErased: (step: Step) => boolean,
): Promise<void> {
  const { table } = memory;
  const partition = reviewPartition(target.tenant, id);
  const review = (await getReview(table, target.tenant, id))?.value;
  if (!review) return;
  const steps = await queryAll<Step>(table, partition, STEP);
  const dropped = steps.filter(({ value }) => isErased(value));
  const isEmptied = review.events
    ? covers(target, { user: review.user, session: review.events.session })
    : dropped.length === steps.length;
  if (!isEmptied && dropped.length === 0) return;

  // What the reviewer wrote about it may quote what is erased.
  await deletePartition(table, partition, ({ sort }) => sort.startsWith('audit#'));
  for (const { value } of dropped) if (!value.outcome) await proposeAgain(memory, target, value);
  for (const step of dropped) await dropStep(memory, target, id, step);
  const row = isEmptied ? await getReview(table, target.tenant, id) : undefined;
  if (!row || (row.value.applied > 0 && (await leadsToWiderNote(memory, target.tenant, row.value)))) return;
  await table.transact([
    { delete: { partition, sort: row.sort }, expect: row.stamp },
    { delete: reviewPointerKey(target.tenant, row.value) },
  ]);
}

/** Has the next dream read the other sessions behind a step that still waited, so that what they teach is not lost. */
async function proposeAgain(memory: Memory, target: Erased, { changes }: Step): Promise<void> {
  const quotes = changes.flatMap(({ draft }) => draft.evidence).filter((quote) => !covers(target, quote));
  const rows = await memory.sessions.getMany(
    unique(quotes.map(({ user, session }) => sessionKey({ ...target, user, session }))),
  );
  await dreamAgain(
    memory,
    rows.map(({ value }) => value),
  );
}

async function dropStep(
  memory: Memory,
  ref: Erased,
  id: string,
  { partition, sort, stamp, value }: Row<Step>,
): Promise<void> {
  const row = await getReview(memory.table, ref.tenant, id);
  if (!row) return;
  const { state, applied, decided } = row.value;
  const waiting = row.value.waiting - Number(!value.outcome);
  const closed = applied > 0 ? 'approved' : 'dismissed';
  await memory.table.transact([
    ...reviewWrites(ref.tenant, row, {
      ...row.value,
      waiting,
      state: state === 'pending' && waiting === 0 ? closed : state,
      decided: decided && { ...decided, reason: undefined },
    }),
    { delete: { partition, sort }, expect: stamp },
    ...(value.outcome ? [] : [{ delete: subjectKey(ref, value.subject) }]),
    ...(value.outcome ? [] : await releaseWrites(memory, ref.tenant, value.dream)),
  ]);
}

async function eraseAssertions({ table }: Memory, target: Erased, gone: ReadonlySet<string>): Promise<void> {
  for (let after: string | undefined, more = true; more; ) {
    const rows: Row<string>[] = await readPointers<string>(table, [assertionList(target)], { after, limit: PAGE });
    await deleteKeys(
      table,
      rows.filter(({ value }) => isWholeSpace(target) || gone.has(value)),
    );
    after = rows.at(-1)?.sort;
    more = rows.length === PAGE;
  }
}
