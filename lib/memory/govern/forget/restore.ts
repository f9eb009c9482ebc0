import { SomniError } from '../../errors.js';
import type { Memory } from '../../memory.js';
import { recordGrowth } from '../../notes/growth.js';
import { isLive, type Note, type NoteKind } from '../../notes/note.js';
import { matchesFilter, type NoteReach, statusList } from '../../notes/note-store.js';
import { readNote, requireRightTo } from '../../notes/read-note.js';
import { isoTime } from '../../ports/clock.js';
import { audiencesOf, spaceKey } from '../../scope.js';
import { type Page, type PageRequest, pageTargets } from '../../storage/pointer-list.js';
import { retryOnConflict } from '../../storage/retry.js';
import { authorOf, type Principal } from '../access.js';
import { unarchived } from './archive.js';
import { isArchived } from './lifetime.js';

type NotePointer = Pick<Note, 'id' | 'kind' | 'tags'>;

/** The notes that fell out of use, without those that were refuted. Newest first, by when they were made. */
export function listArchive(
  memory: Memory,
  reach: NoteReach,
  kind: NoteKind | undefined,
  request: PageRequest,
): Promise<Page<Note>> {
  const lists = (reach.everyUser ? [spaceKey(reach)] : audiencesOf(reach)).map((owner) => statusList(owner, 'expired'));
  return pageTargets<NotePointer, Note>(memory.table, lists, request, async (pointers) => {
    const ids = pointers.filter((note) => matchesFilter(note, { kinds: kind && [kind] })).map(({ id }) => id);
    const notes = new Map(
      (await memory.notes.getMany(reach.tenant, ids)).filter(isArchived).map((note) => [note.id, note]),
    );
    return pointers.map(({ id }) => notes.get(id));
  });
}

/** Puts an archived note back in use, with the standing that it had and a whole new lifetime. Safe to repeat. */
export function restoreNote(
  memory: Memory,
  caller: Principal,
  id: string,
  why = 'Restored from the archive.',
): Promise<Note> {
  const { tenant } = caller;
  return retryOnConflict(async () => {
    const before = await readNote(memory, caller, id);
    const note = before.value;
    requireRightTo(caller, note);
    if (isLive(note)) return note;
    if (!isArchived(note)) {
      const standing = note.status === 'expired' ? 'was refuted' : `is ${note.status}`;
      const message = `id: the note is not in the archive, as it ${standing}. Edit it, or roll it back.`;
      throw new SomniError('version_conflict', message, 'id');
    }
    const reason = (await memory.spaces.sanitizer({ tenant, space: note.space })).text(why);
    const { draft, writes } = await unarchived(memory, tenant, note, reason);
    const updatedAt = isoTime(memory.clock.now());
    const after = { ...note, ...draft, version: note.version + 1, updatedAt, author: authorOf(caller) };
    await memory.table.transact([...memory.notes.writes(tenant, before, after), ...writes]);
    recordGrowth(memory.metrics, note, after);
    return after;
  });
}
