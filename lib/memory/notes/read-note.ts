import { SomniError } from '../errors.js';
import { mayEnter, type Principal, scopeFor, seesEveryUser } from '../govern/access.js';
import type { Memory } from '../memory.js';
import type { Row } from '../ports/table.js';
import { type Note, withoutOthersQuotes } from './note.js';
import type { NoteReach } from './note-store.js';

/** A note that the caller may not see is reported as absent, so that its id tells them nothing. */
export async function readNote(memory: Memory, caller: Principal, id: string, asUser?: string): Promise<Row<Note>> {
  const row = await memory.notes.get(caller.tenant, id);
  const owner = row?.value.user;
  const isTheirs = owner === undefined || owner === (caller.user ?? asUser) || seesEveryUser(caller);
  if (!row || !isTheirs || !mayEnter(caller, row.value.space))
    throw new SomniError('not_found', 'There is no such note.');
  return row;
}

/** In a reviewer's lists, an omitted user means everyone. */
export function reachOf(caller: Principal, asked: { space?: string; user?: string }): NoteReach {
  const scope = scopeFor(caller, asked);
  return { ...scope, everyUser: scope.user === undefined && seesEveryUser(caller) };
}

export function noteAsSeenBy(caller: Principal, note: Note, asUser?: string): Note {
  return seesEveryUser(caller) ? note : withoutOthersQuotes(note, caller.user ?? asUser);
}
