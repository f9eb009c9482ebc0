import { indexEntries } from '../../inject/indexer.js';
import { canonicalJson } from '../../json.js';
import type { Memory } from '../../memory.js';
import { isLive, type Note } from '../../notes/note.js';
import { notePartition } from '../../notes/note-store.js';
import { spaceKey } from '../../scope.js';
import { retryOnConflict } from '../../storage/retry.js';
import { deleteKeys, deleteWrite } from '../../storage/rows.js';
import { deleteNote } from './delete-note.js';
import { notesOf } from './find-notes.js';
import { dreamAgain, releaseFollowers } from './followers.js';
import { commitVersion } from './new-version.js';
import { rejudged, stripped } from './rejudge.js';
import { PAGE, type Step, type Sweep } from './step.js';
import { supportOf } from './support.js';
import { covers } from './target.js';

const NOTES_A_STEP = 20;
/** Beside a note's own writes, these fit one transaction. */
const MARKS_A_COMMIT = 50;

export const eraseMarkedNotes: Step = async (sweep, cursor = '') => {
  const left = [...(await sweep.marked())].filter((id) => id > cursor);
  const ids = left.slice(0, NOTES_A_STEP);
  const judged: string[] = [];
  for (const id of ids) if (await retryOnConflict(() => eraseFrom(sweep, id))) judged.push(id);
  await indexNow(sweep, ids);
  // Each deleted note has counted itself. This gives the receipt its 0 when there was none.
  await sweep.count({ notesDeleted: [], notesJudgedAgain: judged });
  return { next: left.length > ids.length ? ids.at(-1) : undefined };
};

export const eraseEveryNote: Step = async (sweep) => {
  const { memory, target } = sweep;
  const { items, next } = await notesOf(memory, target.tenant, [spaceKey(target)], { limit: PAGE });
  const ids = items.map(({ id }) => id);
  await sweep.count({ notesDeleted: ids });
  for (const note of items) await purgeNote(memory, target.tenant, note);
  await indexNow(sweep, ids);
  return { next };
};

/** The indexer would follow, but the receipt must not come before it. */
function indexNow({ memory, target: { tenant } }: Sweep, ids: readonly string[]): Promise<void> {
  return indexEntries(
    memory,
    ids.map((id) => ({ type: 'note', tenant, id })),
  );
}

/** Gives whether the note is left, judged again. */
async function eraseFrom(sweep: Sweep, id: string): Promise<boolean> {
  const { memory, target } = sweep;
  const row = await memory.notes.get(target.tenant, id);
  if (!row) return false;
  const note = row.value;
  if (covers(target, note)) {
    await sweep.count({ notesDeleted: [id] });
    await purgeNote(memory, target.tenant, note);
    return false;
  }
  const support = await supportOf(sweep, note);
  // Tests come first, as each must leave the record together with its row.
  const marks = support.marks.toSorted(
    (a, b) => Number(b.sort.startsWith('test#')) - Number(a.sort.startsWith('test#')),
  );
  const some = marks.slice(0, MARKS_A_COMMIT);
  const after = rejudged(note, target, { ...support, marks: some }, (await memory.spaces.policy(target)).minUsers);
  if (!after || (isLive(note) && !isLive(after))) {
    await releaseFollowers(sweep, note, support.witnesses);
    await dreamAgain(memory, support.witnesses);
  }
  if (!after) {
    await sweep.count({ notesDeleted: [id] });
    // Its topic's row still names it, and this one leads on to the note that stands again.
    await purgeNote(memory, target.tenant, note, ['yields']);
    return false;
  }
  for (const { partition, sort, value } of support.versions) {
    const version = stripped(value, target, support);
    if (JSON.stringify(version) !== JSON.stringify(value))
      await memory.table.transact([{ put: { partition, sort }, value: version }]);
  }
  // A step that was cut short meets its own version.
  const isDone =
    note.author === sweep.author && canonicalJson({ ...after, reason: note.reason }) === canonicalJson(note);
  await (isDone ? deleteKeys(memory.table, some) : commitVersion(sweep, row, after, some.map(deleteWrite)));
  const rest = marks.slice(MARKS_A_COMMIT);
  if (rest.some(({ sort }) => sort.startsWith('test#'))) return eraseFrom(sweep, id);
  await deleteKeys(memory.table, rest);
  return true;
}

async function purgeNote(memory: Memory, tenant: string, note: Note, spared?: string[]): Promise<void> {
  // On AWS, a row that the table's TTL deleted from the note's partition was copied there.
  await memory.blobs.purge(`archive/${notePartition(tenant, note.id).replace('#', '/')}/`);
  await deleteNote(memory, tenant, note, spared);
}
