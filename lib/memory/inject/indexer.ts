import { hasPassages } from '../capture/session.js';
import { chunks, groupBy, uniqueBy } from '../collections.js';
import type { Memory } from '../memory.js';
import { isLive, type Note } from '../notes/note.js';
import { noteHeadKey } from '../notes/note-store.js';
import { clearOutbox, type OutboxEntry, readOutbox } from '../storage/outbox.js';
import { isPast } from './as-of.js';
import { noteDocument, noteDocumentId, passageDocuments, passageId, positionOf } from './documents.js';

const ENTRIES_A_STEP = 100;
const DOCUMENTS_A_WRITE = 500;

type EntryOf<Type> = Extract<OutboxEntry, { type: Type }>;

/** Makes all that was written findable by keyword. An entry is cleared only once indexed, so a crash loses none. */
export async function drainOutbox(memory: Memory): Promise<void> {
  for (;;) {
    const rows = await readOutbox(memory.table, ENTRIES_A_STEP);
    if (rows.length === 0) return;
    await indexEntries(
      memory,
      rows.map((row) => row.value),
    );
    await clearOutbox(memory.table, rows);
    if (rows.length < ENTRIES_A_STEP) return;
  }
}

/** Indexes the present state of what the entries name. They may come in any order, and more than once. */
export async function indexEntries(memory: Memory, entries: readonly OutboxEntry[]): Promise<void> {
  await indexNotes(
    memory,
    entries.filter((entry) => entry.type === 'note'),
  );
  const successors = await unindexSessions(
    memory,
    entries.filter((entry) => entry.type === 'deleted-session'),
  );
  await indexEvidence(
    memory,
    [...entries, ...successors].filter((entry) => entry.type === 'evidence'),
  );
}

async function indexNotes({ table, index }: Memory, entries: readonly EntryOf<'note'>[]): Promise<void> {
  if (entries.length === 0) return;
  const named = uniqueBy(entries, ({ tenant, id }) => noteDocumentId(tenant, id));
  const rows = await table.get<Note>(named.map(({ tenant, id }) => noteHeadKey(tenant, id)));
  const notes = named.map((entry, position) => ({ ...entry, note: rows[position]?.value }));
  const isFindable = (note: Note): boolean => isLive(note) || isPast(note);
  const findable = notes.flatMap(({ tenant, note }) => (note && isFindable(note) ? [noteDocument(tenant, note)] : []));
  const hidden = notes.flatMap(({ tenant, id, note }) =>
    note && !isFindable(note) ? { id: noteDocumentId(tenant, id), version: note.version } : [],
  );
  if (findable.length > 0) await index.put(findable);
  if (hidden.length > 0) await index.remove(hidden);
  // Read after the write, as an erasure may have come and gone since the first reading.
  const present = await table.get(named.map(({ tenant, id }) => noteHeadKey(tenant, id)));
  const ids = named.filter((_, position) => !present[position]).map(({ tenant, id }) => noteDocumentId(tenant, id));
  if (ids.length > 0) await index.purge({ ids });
}

/** Gives entries for the sessions that have since begun under the same names, whose passages have the same ids. */
async function unindexSessions(memory: Memory, entries: readonly EntryOf<'deleted-session'>[]): Promise<OutboxEntry[]> {
  if (entries.length === 0) return [];
  const ids = entries.flatMap(({ sessionKey, passages }) =>
    Array.from({ length: passages }, (_, position) => passageId(sessionKey, position)),
  );
  await memory.index.purge({ ids });
  return entries.map(({ sessionKey }) => ({ type: 'evidence', sessionKey, from: 0, to: Number.POSITIVE_INFINITY }));
}

async function indexEvidence(memory: Memory, entries: readonly EntryOf<'evidence'>[]): Promise<void> {
  if (entries.length === 0) return;
  const ranges = groupBy(entries, (entry) => entry.sessionKey);
  for (const { value: head } of await memory.sessions.getMany([...ranges.keys()])) {
    if (!hasPassages(head)) continue;
    const isWanted = (sequence: number): boolean =>
      ranges.get(head.key)?.some(({ from, to }) => sequence >= from && sequence < to) ?? false;
    const documents = passageDocuments(await memory.evidence.read(head), isWanted);
    for (const step of chunks(documents, DOCUMENTS_A_WRITE)) await memory.index.put(step);
    if (documents.length === 0 || (await memory.sessions.get(head.key))?.value.createdAt === head.createdAt) continue;
    // It was erased meanwhile.
    const passages = 1 + documents.reduce((last, { id }) => Math.max(last, positionOf(id)), 0);
    await indexEntries(memory, [{ type: 'deleted-session', sessionKey: head.key, passages }]);
  }
}
