import { unique } from '../collections.js';
import { SomniError } from '../errors.js';
import { mayEnter, type Principal, scopeFor, seesEveryUser } from '../govern/access.js';
import type { Memory } from '../memory.js';
import type { Row } from '../ports/table.js';
import type { Note } from './note.js';
import { withoutOthersQuotes } from './note.js';
import { matchesFilter, type NoteFilter, type NoteReach } from './note-store.js';

/** A note that the caller may not see is reported as absent, so that its id tells them nothing. */
export async function readNote(memory: Memory, caller: Principal, id: string, asUser?: string): Promise<Row<Note>> {
  const row = await memory.notes.get(caller.tenant, id);
  if (!row || !maySee(caller, row.value, asUser)) throw new SomniError('not_found', 'There is no such note.');
  return row;
}

/** Those of these notes that the caller may see and that pass the filter, in the order asked, each once. */
export async function readNotes(
  memory: Memory,
  caller: Principal,
  ids: readonly string[],
  filter: NoteFilter,
  asUser?: string,
): Promise<Note[]> {
  return (await memory.notes.getMany(caller.tenant, unique(ids))).filter(
    (note) => maySee(caller, note, asUser) && filter.statuses.includes(note.status) && matchesFilter(note, filter),
  );
}

export function maySee(caller: Principal, { user, space, visibility }: Note, asUser?: string): boolean {
  const isTheirs = user === undefined || user === (caller.user ?? asUser) || seesEveryUser(caller);
  return isTheirs && (mayEnter(caller, space) || visibility === 'tenant');
}

/** A note may be changed only by a key that covers all who read it. */
export function requireRightTo(editor: Principal, { user, visibility }: Pick<Note, 'user' | 'visibility'>): void {
  if (editor.user !== undefined && user === undefined) {
    throw new SomniError('forbidden', "A key that is tied to a user cannot change the space's notes.");
  }
  if (editor.spaces !== undefined && visibility === 'tenant') {
    throw new SomniError('forbidden', "A key that is tied to some spaces cannot change the tenant's notes.");
  }
}

/** In a reviewer's lists, an omitted user means everyone. */
export function reachOf(caller: Principal, asked: { space?: string; user?: string }): NoteReach {
  const scope = scopeFor(caller, asked);
  return { ...scope, everyUser: scope.user === undefined && seesEveryUser(caller) };
}

/** Without the quotes that the caller may not read. `from` is the space that they ask in, if they named one. */
export function noteAsSeenBy<Subject extends Pick<Note, 'space' | 'visibility' | 'evidence'>>(
  caller: Principal,
  note: Subject,
  asUser?: string,
  from = note.space,
): Subject {
  if (note.visibility === 'tenant' && (from !== note.space || !mayEnter(caller, from)))
    return { ...note, evidence: [] };
  return seesEveryUser(caller) ? note : withoutOthersQuotes(note, caller.user ?? asUser);
}
