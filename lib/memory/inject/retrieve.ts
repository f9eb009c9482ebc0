import { unique } from '../collections.js';
import { withDemotionsChecked } from '../govern/forget/demotion.js';
import type { Memory } from '../memory.js';
import { LIVE_STATUSES, NOTE_KINDS, type NoteKind } from '../notes/note.js';
import type { NoteReach } from '../notes/note-store.js';
import type { SearchFilter } from '../ports/search-index.js';
import { audiencesOf, spaceKey } from '../scope.js';
import { isWithin } from './as-of.js';
import { Attempts } from './attempts.js';
import { type Candidates, gather } from './candidates.js';
import { type MemoryDocument, noteDocument, type Passage, pastKind } from './documents.js';
import { hop } from './hop.js';
import { type Match, matchAll } from './match.js';
import type { Query } from './query.js';
import { type Ranked, rank } from './rank.js';
import { withRetractions } from './withdrawals/apply.js';
import { changesAbout, fewChanges, notesNaming } from './withdrawals/search.js';

/** How many of the latest notes are read from the table when the index is down. */
const NOTES_WITHOUT_INDEX = 200;
/** The index cannot filter by time, so a search of the past goes this deep to leave enough of what held then. */
const DEPTH_OF_THE_PAST = 500;
/** An episode tells of one task, and what it names is no reason to offer it for another. */
const LINKED_KINDS = NOTE_KINDS.filter((kind) => kind !== 'episode');

export interface ItemFilter {
  readonly kinds?: readonly (NoteKind | 'passage')[];
  /** An item must have all of them. */
  readonly tags?: readonly string[];
  /** An ISO time. Only what held then passes. */
  readonly asOf?: string;
}

/**
 * The documents that bear on a query, best first, with what retractions and the graph add to them; and every pitfall
 * that was looked at. They are as the index has them, which may be out of date.
 */
export async function retrieve(
  memory: Memory,
  reach: NoteReach,
  query: Query,
  filter: ItemFilter,
  depth: number,
): Promise<{ ranked: Ranked[]; matches: Match[]; pitfalls: MemoryDocument[]; degraded: boolean }> {
  const { index } = memory;
  const { kinds, tags = [], asOf } = filter;
  const attempts = new Attempts(memory.logger);
  const { within } = searchFilter(reach, filter);
  const [{ ranked: direct, matches, pool, isIndexed }, few] = await Promise.all([
    directMatches(memory, attempts, reach, query, filter, depth),
    attempts.run('changes', () => fewChanges(index, within)),
  ]);
  const documents = direct.map(({ document }) => document);
  const found = few === 'too many' ? await attempts.run('changes', () => changesAbout(index, within, documents)) : few;
  const changes = found?.filter((change) => mayHaveHeld(change, asOf)) ?? [];
  const mayOffer = (passage: Passage): boolean =>
    (kinds?.includes('passage') ?? true) && tags.every((tag) => passage.tags.includes(tag));
  const judged = withRetractions(direct, pool, changes, mayOffer);
  // A person's decision is on a note, and bears on passages also where the filter leaves that note out.
  const hidesNotes =
    tags.length > 0 || (kinds !== undefined && !(kinds.includes('fact') && kinds.includes('preference')));
  const things = hidesNotes ? judged.flatMap(({ effects = [] }) => effects.flatMap(({ thing }) => thing)) : [];
  const hidden = things.length > 0 ? await attempts.run('changes', () => notesNaming(index, within, things)) : [];
  const current = hidden?.length ? withRetractions(direct, [...pool, ...hidden], changes, mayOffer) : judged;

  const linkable = searchFilter(reach, {
    ...filter,
    kinds: LINKED_KINDS.filter((kind) => kinds?.includes(kind) ?? true),
  });
  // A reviewer's reach spans users, and a link never does.
  const links = isIndexed && !reach.everyUser ? await attempts.run('hop', () => hop(index, linkable, current)) : [];
  const linked = links?.filter(({ document }) => mayHaveHeld(document, asOf)) ?? [];
  const others = current.filter(({ document }) => !linked.some((hit) => hit.document.id === document.id));
  return {
    ranked: [...others, ...withRetractions(linked, [], changes, () => false)].sort((a, b) => b.score - a.score),
    matches,
    pitfalls: pool.filter(({ kind }) => kind === 'pitfall' || kind === pastKind('pitfall')),
    degraded: attempts.degraded,
  };
}

/** The documents that themselves match a query, best first, and the pool that they were chosen from. */
export async function directMatches(
  memory: Memory,
  attempts: Attempts,
  reach: NoteReach,
  query: Query,
  filter: ItemFilter,
  depth: number,
): Promise<{ ranked: Ranked[]; matches: Match[]; pool: MemoryDocument[]; isIndexed: boolean }> {
  const hits = filter.asOf ? Math.max(depth, DEPTH_OF_THE_PAST) : depth;
  const indexed = await gather(memory, attempts, searchFilter(reach, filter), query, hits);
  const candidates = indexed ?? (await latestNotes(memory, reach, filter));
  const held = candidates.found.filter(({ document }) => mayHaveHeld(document, filter.asOf));
  const found = await withDemotionsChecked(memory, reach, held);
  const matches = matchAll({ ...candidates, found }, query, memory.embedder?.similarityFloor ?? 1);
  return {
    ranked: rank(matches),
    matches,
    pool: found.map(({ document }) => document),
    isIndexed: indexed !== undefined,
  };
}

function searchFilter(reach: NoteReach, { kinds = [...NOTE_KINDS, 'passage'], tags, asOf }: ItemFilter): SearchFilter {
  const within = reach.everyUser ? { space: spaceKey(reach) } : { audiences: audiencesOf(reach) };
  const past = asOf ? kinds.filter((kind) => kind !== 'passage').map(pastKind) : [];
  return { within, kinds: [...kinds, ...past], tags };
}

function mayHaveHeld({ at, payload }: MemoryDocument, asOf: string | undefined): boolean {
  if (asOf === undefined) return true;
  return payload.type === 'note' ? isWithin(payload.lifetime ?? {}, asOf) : at <= asOf;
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
