import { unique } from '../collections.js';
import { withDemotionsChecked } from '../govern/forget/demotion.js';
import type { Memory } from '../memory.js';
import { LIVE_STATUSES, NOTE_KINDS } from '../notes/note.js';
import type { NoteReach } from '../notes/note-store.js';
import type { Attempts } from './attempts.js';
import { type Candidates, gather } from './candidates.js';
import { noteDocument } from './documents.js';
import { type ItemFilter, mayHaveHeld, searchFilter } from './item-filter.js';
import { type Match, matchAll } from './match.js';
import type { Query } from './query.js';
import { type Ranked, rank } from './rank.js';

/** How many of the latest notes are read from the table when the index is down. */
const NOTES_WITHOUT_INDEX = 200;
/** The index cannot filter by time, so a search of the past goes this deep to leave enough of what held then. */
const DEPTH_OF_THE_PAST = 500;

export interface DirectMatches {
  /** The relevant ones, best first. */
  readonly ranked: Ranked[];
  /** All that were looked at. */
  readonly matches: Match[];
}

/** Good enough to tell what else to fetch, so that this can share a round trip with `complete`. */
export interface FirstMatches extends DirectMatches {
  readonly isIndexed: boolean;
  /** Lifts demotions that use has undone. */
  complete(): Promise<DirectMatches>;
}

/** The documents that themselves match a query. */
export async function firstMatches(
  memory: Memory,
  attempts: Attempts,
  reach: NoteReach,
  query: Query,
  filter: ItemFilter,
  depth: number,
): Promise<FirstMatches> {
  const hits = filter.asOf ? Math.max(depth, DEPTH_OF_THE_PAST) : depth;
  const indexed = await gather(memory, attempts, searchFilter(reach, filter), query, hits);
  const candidates = indexed ?? (await latestNotes(memory, reach, filter));
  const matched = (found: Candidates['found']): DirectMatches => {
    const matches = matchAll({ ...candidates, found }, query, memory.embedder?.similarityFloor ?? 1);
    return { ranked: rank(matches), matches };
  };
  const found = candidates.found.filter(({ document }) => mayHaveHeld(document, filter.asOf));
  const first = matched(found);
  return {
    ...first,
    isIndexed: indexed !== undefined,
    async complete() {
      const checked = await withDemotionsChecked(memory, reach, found);
      return checked === found ? first : matched(checked);
    },
  };
}

async function latestNotes(memory: Memory, reach: NoteReach, { kinds, tags, asOf }: ItemFilter): Promise<Candidates> {
  const statuses = asOf ? [...LIVE_STATUSES, 'superseded' as const, 'expired' as const] : LIVE_STATUSES;
  const filter = { statuses, kinds: NOTE_KINDS.filter((kind) => kinds?.includes(kind) ?? true), tags };
  const { items } = await memory.notes.list(reach, filter, { limit: NOTES_WITHOUT_INDEX });
  const found = items.map((note) => ({ document: noteDocument(reach.tenant, note) }));
  const frequencies = new Map<string, number>();
  for (const term of found.flatMap(({ document }) => unique(document.terms))) {
    frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  }
  return { found, frequencies, documents: found.length };
}
