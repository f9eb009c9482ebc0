import type { Memory } from '../memory.js';
import { NOTE_KINDS } from '../notes/note.js';
import type { NoteReach } from '../notes/note-store.js';
import { Attempts } from './attempts.js';
import { type DirectMatches, firstMatches } from './direct-matches.js';
import { isPassage, type MemoryDocument, type Passage, pastKind } from './documents.js';
import { hop, type Link, linksOf } from './hop.js';
import { type ItemFilter, mayHaveHeld, searchFilter } from './item-filter.js';
import type { Match } from './match.js';
import type { Query } from './query.js';
import type { Ranked } from './rank.js';
import { withRetractions } from './withdrawals/apply.js';
import { changesAbout, fewChanges, notesNaming } from './withdrawals/search.js';

/** An episode tells of one task, and what it names is no reason to offer it for another. */
const LINKED_KINDS = NOTE_KINDS.filter((kind) => kind !== 'episode');

export interface Retrieved {
  /** Best first, with what retractions and the graph add. */
  readonly ranked: Ranked[];
  /** All that were looked at; and of those, the pitfalls. */
  readonly matches: Match[];
  readonly pitfalls: MemoryDocument[];
}

/**
 * The documents that bear on a query, as the index has them, which may be out of date. It takes two round trips, and a
 * third where the hits lead further. `foresee` is told what the first two found.
 */
export async function retrieve(
  memory: Memory,
  reach: NoteReach,
  query: Query,
  filter: ItemFilter,
  depth: number,
  foresee?: (soFar: Retrieved) => void,
): Promise<Retrieved & { degraded: boolean }> {
  const { index } = memory;
  const { kinds, asOf } = filter;
  const attempts = new Attempts(memory.logger);
  const { within } = searchFilter(reach, filter);
  const linkable = searchFilter(reach, {
    ...filter,
    kinds: LINKED_KINDS.filter((kind) => kinds?.includes(kind) ?? true),
  });
  const [first, few = []] = await Promise.all([
    firstMatches(memory, attempts, reach, query, filter, depth),
    attempts.run('changes', () => fewChanges(index, within)),
  ]);

  const combine = (
    direct: DirectMatches,
    changes: readonly MemoryDocument[],
    hidden: readonly MemoryDocument[] = [],
    links: readonly Link[] = [],
  ): Retrieved => {
    const pool = documentsOf(direct.matches);
    const held = changes.filter((change) => mayHaveHeld(change, asOf));
    const current = withRetractions(direct.ranked, [...pool, ...hidden], held, (passage) => mayOffer(passage, filter));
    const linked = hop(links, linkable, current).filter(({ document }) => mayHaveHeld(document, asOf));
    const others = current.filter(({ document }) => !linked.some((hit) => hit.document.id === document.id));
    return {
      ranked: [...others, ...withRetractions(linked, [], held, () => false)].sort((a, b) => b.score - a.score),
      matches: direct.matches,
      pitfalls: pool.filter(({ kind }) => kind === 'pitfall' || kind === pastKind('pitfall')),
    };
  };
  foresee?.(combine(first, few === 'too many' ? [] : few));

  const things = thingsToLookUp(first, few, filter);
  const [direct, changes = [], hidden = [], links = []] = await Promise.all([
    first.complete(),
    few === 'too many' ? attempts.run('changes', () => changesAbout(index, within, documentsOf(first.ranked))) : few,
    things.length > 0 ? attempts.run('changes', () => notesNaming(index, within, things)) : [],
    // A reviewer's reach spans users, and a link never does.
    first.isIndexed && !reach.everyUser ? attempts.run('hop', () => linksOf(index, linkable, first.ranked)) : [],
  ]);
  return { ...combine(direct, changes, hidden, links), degraded: attempts.degraded };
}

/**
 * A person's decision is on a note, and bears on passages also where the filter leaves that note out. These terms find
 * such notes: what the retractions name or, while those are still to be fetched, what the passages say.
 */
function thingsToLookUp(
  { ranked, matches }: DirectMatches,
  changes: readonly MemoryDocument[] | 'too many',
  filter: ItemFilter,
): string[] {
  const { kinds, tags = [], asOf } = filter;
  const hidesNotes =
    tags.length > 0 || (kinds !== undefined && !(kinds.includes('fact') && kinds.includes('preference')));
  if (!hidesNotes) return [];
  if (changes === 'too many') return ranked.flatMap(({ document }) => (isPassage(document) ? document.terms : []));
  const held = changes.filter((change) => mayHaveHeld(change, asOf));
  const judged = withRetractions(ranked, documentsOf(matches), held, (passage) => mayOffer(passage, filter));
  return judged.flatMap(({ effects = [] }) => effects.flatMap(({ thing }) => thing));
}

function mayOffer(passage: Passage, { kinds, tags = [] }: ItemFilter): boolean {
  return (kinds?.includes('passage') ?? true) && tags.every((tag) => passage.tags.includes(tag));
}

function documentsOf(hits: readonly { document: MemoryDocument }[]): MemoryDocument[] {
  return hits.map(({ document }) => document);
}
