import { isDefined, unique, uniqueBy } from '../collections.js';
import type { Memory } from '../memory.js';
import type { Embedding, FoundDocument, SearchFilter } from '../ports/search-index.js';
import type { Attempts } from './attempts.js';
import { entityTerm, neighbourId, type Payload } from './documents.js';
import { LESSON_TERMS, LESSONS_FETCHED } from './lessons.js';
import type { Query } from './query.js';
import { noteModel, warnOfMismatch } from './vector-model.js';

/** The best hits of each search bring the turns around them. */
const HITS_WITH_NEIGHBOURS = 20;
/** Up to this depth the turns around the vector search's hits add no recall, and are not worth their round trip. */
const SHALLOW = 64;
const NEIGHBOURS = [-2, -1, 1, 2];

export interface Candidates {
  readonly found: readonly FoundDocument<Payload>[];
  /** How many of the reader's documents hold each term of the query, and how many there are in all. */
  readonly frequencies: ReadonlyMap<string, number>;
  readonly documents: number;
}

export interface Gathered extends Candidates {
  /** In a deep search, reads the turns around the vector search's hits, which takes a round trip of its own. */
  readRest(): Promise<FoundDocument<Payload>[]>;
}

/**
 * Runs the searches, `depth` hits each, in two round trips. One that fails or hangs costs only its own hits.
 * It gives nothing when the index cannot be searched by keyword.
 */
export async function gather(
  memory: Memory,
  attempts: Attempts,
  filter: SearchFilter,
  query: Query,
  depth: number,
): Promise<Gathered | undefined> {
  const { index } = memory;
  const terms = [...query.terms.keys()];
  const [probe, byKeyword, byEntity, bySupport, byTime] = await Promise.all([
    attempts.runAbortable('embed', (signal) => embed(memory, query.meaning, signal)),
    attempts.run('keyword', () => index.byTerms(filter, terms, depth)),
    attempts.run('entity', () => index.byTerms(filter, terms.map(entityTerm), depth)),
    filter.kinds?.includes('passage') === false
      ? undefined
      : attempts.run('lessons', () => index.byTerms(filter, LESSON_TERMS, LESSONS_FETCHED)),
    query.dates.length > 0
      ? attempts.run('time', () => index.byTerms(filter, [...query.dates, ...terms], depth))
      : undefined,
  ]);
  if (!byKeyword) return undefined;

  const read = async (ids: readonly string[]): Promise<FoundDocument<Payload>[] | undefined> =>
    ids.length > 0 ? attempts.run('read', () => index.get<Payload>(filter, ids, probe)) : [];
  const lists = [byKeyword.ids, byEntity?.ids, byTime?.ids].filter(isDefined);
  const ids = unique([...lists.flat(), ...lists.flatMap(neighboursOf), ...(bySupport?.ids ?? [])]);
  const [byWords, byMeaning = []] = await Promise.all([
    read(ids),
    probe && attempts.run('vector', () => index.byVector<Payload>(filter, probe, depth)),
  ]);
  if (!byWords) return undefined;

  const nearest = byMeaning.map(({ document }) => document.id);
  const asked = new Set([...ids, ...nearest]);
  const rest = depth > SHALLOW ? unique(neighboursOf(nearest)).filter((id) => !asked.has(id)) : [];
  return {
    found: uniqueBy([...byWords, ...byMeaning], ({ document }) => document.id),
    frequencies: new Map(terms.map((term, position) => [term, byKeyword.frequencies[position] ?? 0])),
    documents: byKeyword.documents,
    readRest: async () => (await read(rest)) ?? [],
  };
}

function neighboursOf(hits: readonly string[]): string[] {
  return hits
    .slice(0, HITS_WITH_NEIGHBOURS)
    .flatMap((id) => NEIGHBOURS.map((distance) => neighbourId(id, distance)))
    .filter(isDefined);
}

async function embed(memory: Memory, text: string, signal: AbortSignal): Promise<Embedding | undefined> {
  const { embedder } = memory;
  if (!text || !embedder || embedder.understands?.(text) === false || !(await embedder.load())) return undefined;
  const vector = await embedder.embed(text, signal);
  await warnOfMismatch(memory, embedder.model, vector.length);
  await noteModel(memory, { model: embedder.model, dimensions: vector.length }, 'search');
  return { model: embedder.model, vector };
}
