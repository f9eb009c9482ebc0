import { unique } from '../collections.js';
import type { Memory } from '../memory.js';
import { LIVE_STATUSES, NOTE_KINDS, type NoteKind } from '../notes/note.js';
import type { NoteReach } from '../notes/note-store.js';
import { audiencesOf, spaceKey } from '../scope.js';
import { type Candidates, gather } from './candidates.js';
import { type MemoryDocument, noteDocument } from './documents.js';
import { matchAll } from './match.js';
import type { Query } from './query.js';
import { type Ranked, rank } from './rank.js';

/** How many of the latest notes are read from the table when the index is down. */
const NOTES_WITHOUT_INDEX = 200;

export interface ItemFilter {
  readonly kinds?: readonly (NoteKind | 'passage')[];
  /** An item must have all of them. */
  readonly tags?: readonly string[];
  /** An ISO time. Only what held then passes. */
  readonly asOf?: string;
}

/**
 * The documents that bear on a query, best first, and every pitfall that was looked at.
 * They are as the index has them, which may be out of date.
 */
export async function retrieve(
  memory: Memory,
  reach: NoteReach,
  query: Query,
  { kinds, tags }: ItemFilter,
  depth: number,
): Promise<{ ranked: Ranked[]; pitfalls: MemoryDocument[]; degraded: boolean }> {
  const within = reach.everyUser ? { space: spaceKey(reach) } : { audiences: audiencesOf(reach) };
  const { candidates, degraded } = await gather(memory, { within, kinds, tags }, query, depth);
  const pool = candidates ?? (await latestNotes(memory, reach, { kinds, tags }));
  const pitfalls = pool.found.map(({ document }) => document).filter(({ kind }) => kind === 'pitfall');
  return { ranked: rank(matchAll(pool, query, memory.embedder?.similarityFloor ?? 1)), pitfalls, degraded };
}

async function latestNotes(memory: Memory, reach: NoteReach, { kinds, tags }: ItemFilter): Promise<Candidates> {
  const filter = { statuses: LIVE_STATUSES, kinds: NOTE_KINDS.filter((kind) => kinds?.includes(kind) ?? true), tags };
  const { items } = await memory.notes.list(reach, filter, { limit: NOTES_WITHOUT_INDEX });
  const found = items.map((note) => ({ document: noteDocument(reach.tenant, note) }));
  const frequencies = new Map<string, number>();
  for (const term of found.flatMap(({ document }) => unique(document.terms))) {
    frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  }
  return { found, frequencies, documents: found.length };
}
