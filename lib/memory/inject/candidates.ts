import { isDefined, unique, uniqueBy } from '../collections.js';
import type { Memory } from '../memory.js';
import type { Embedding, FoundDocument, SearchFilter } from '../ports/search-index.js';
import type { Attempts } from './attempts.js';
import { entityTerm, neighbourId, type Payload } from './documents.js';
import { LESSON_TERMS, LESSONS_FETCHED } from './lessons.js';
import type { Query } from './query.js';
import { noteModel, warnOfMismatch } from './vector-model.js';

/** The best hits of each search by terms bring the turns around them. */
const HITS_WITH_NEIGHBOURS = 20;
const NEIGHBOURS = [-2, -1, 1, 2];
/**
 * The turns around the vector search's hits would cost a round trip. Past this depth they would add recall, so the
 * vector search goes deeper instead.
 */
const SHALLOW = 64;
const DEEPER = 1.5;

export interface Candidates {
  readonly found: readonly FoundDocument<Payload>[];
  /** How many of the reader's documents hold each term of the query, and how many there are in all. */
  readonly frequencies: ReadonlyMap<string, number>;
  readonly documents: number;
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
): Promise<Candidates | undefined> {
  const { index } = memory;
  const terms = [...query.terms.keys()];
  const wantsPassages = filter.kinds?.includes('passage') ?? true;
  const [probe, byKeyword, byEntity, bySupport, byTime] = await Promise.all([
    attempts.runAbortable('embed', (signal) => embed(memory, query.meaning, signal)),
    attempts.run('keyword', () => index.byTerms(filter, terms, depth)),
    attempts.run('entity', () => index.byTerms(filter, terms.map(entityTerm), depth)),
    wantsPassages ? attempts.run('lessons', () => index.byTerms(filter, LESSON_TERMS, LESSONS_FETCHED)) : undefined,
    query.dates.length > 0
      ? attempts.run('time', () => index.byTerms(filter, [...query.dates, ...terms], depth))
      : undefined,
  ]);
  if (!byKeyword) return undefined;

  const lists = [byKeyword.ids, byEntity?.ids, byTime?.ids].filter(isDefined);
  const ids = unique([...lists.flat(), ...lists.flatMap(neighboursOf), ...(bySupport?.ids ?? [])]);
  const nearest = wantsPassages && depth > SHALLOW ? Math.round(DEEPER * depth) : depth;
  const [byWords, byMeaning = []] = await Promise.all([
    ids.length > 0 ? attempts.run('read', () => index.get<Payload>(filter, ids, probe)) : [],
    probe && attempts.run('vector', () => index.byVector<Payload>(filter, probe, nearest)),
  ]);
  if (!byWords) return undefined;
  return {
    found: uniqueBy([...byWords, ...byMeaning], ({ document }) => document.id),
    frequencies: new Map(terms.map((term, position) => [term, byKeyword.frequencies[position] ?? 0])),
    documents: byKeyword.documents,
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
