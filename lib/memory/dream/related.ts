import { unique, uniqueBy } from '../collections.js';
import { searchNotes } from '../inject/search-notes.js';
import type { Memory } from '../memory.js';
import { LIVE_STATUSES, type Note } from '../notes/note.js';
import type { NoteFilter } from '../notes/note-store.js';
import type { Sanitized } from '../sanitize/evidence.js';
import type { Scope } from '../scope.js';
import { gistOf } from './likeness.js';

/** The index lags behind a dream's own writes, so this many of the latest notes are read from the table. */
const LATEST = 50;
const FILTER: NoteFilter = { statuses: LIVE_STATUSES, kinds: ['fact', 'preference', 'pitfall', 'procedure'] };

export async function latestNotes(memory: Memory, scope: Scope): Promise<Note[]> {
  return (await memory.notes.list(scope, FILTER, { limit: LATEST })).items;
}

/** Live notes that this scope may read, and that bear on a text from the evidence. The closest come first. */
export async function relatedNotes(
  memory: Memory,
  { tenant, space, user }: Scope,
  text: string,
  limit: number,
  latest?: readonly Note[],
): Promise<Note[]> {
  const scope = { tenant, space, user };
  const found = text.trim() ? await searchNotes(memory, scope, text as Sanitized<string>, FILTER, limit) : [];
  const terms = new Set(gistOf(text));
  const scoreOf = (note: Note): number => {
    const own = unique(gistOf(note.text));
    const place = found.findIndex(({ id }) => id === note.id);
    return own.filter((term) => terms.has(term)).length / Math.max(1, own.length) + (place < 0 ? 0 : 1 / (place + 2));
  };
  return uniqueBy([...found, ...(latest ?? (await latestNotes(memory, scope)))], ({ id }) => id)
    .map((note) => ({ note, score: scoreOf(note) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ note }) => note);
}
