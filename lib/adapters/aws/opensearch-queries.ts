import type { Embedding, SearchFilter } from '../../memory/ports/search-index.js';
import { keyword, numbersOf } from './opensearch-documents.js';

// Users' text stands only as the value of a `term` or `terms` query, which OpenSearch never parses.

/** How many neighbours the graph search keeps in view. More come closer to the exact search of one machine. */
const MIN_EF_SEARCH = 256;

export interface Lists {
  readonly size: number;
  readonly sizeEach: number;
  readonly withDocuments: boolean;
}

export function countDocuments(filter: SearchFilter): object {
  return { size: 0, track_total_hits: true, query: allOf(clausesOf(filter)) };
}

/**
 * Counts each term's holders, and lists those with the most terms: `size` of all, and `sizeEach` of each term's.
 * A hit names the terms that it has by their positions. OpenSearch's own frequencies count every tenant's documents,
 * so they are not used.
 */
export function holdersOf(filter: SearchFilter, terms: readonly string[], lists: Lists): object {
  const should = terms.map((term, n) => ({ constant_score: { filter: has('terms', term), _name: `${n}` } }));
  const list = { sort: [{ _score: 'desc' }, { arrival: 'desc' }], _source: lists.withDocuments && ['json'] };
  const ofEach = lists.sizeEach > 0 ? { best: { top_hits: { ...list, size: lists.sizeEach } } } : undefined;
  return {
    ...list,
    size: lists.size,
    track_total_hits: true,
    query: { bool: { filter: clausesOf(filter), should, minimum_should_match: 1 } },
    aggs: { terms: { filters: { filters: terms.map((term) => has('terms', term)) }, aggs: ofEach } },
  };
}

/** `cosineOf` reads each hit's score. */
export function rankByVector(filter: SearchFilter, probe: Embedding, size: number): object {
  return { size, track_total_hits: false, _source: ['json'], query: nearest(clausesOf(filter), probe, size) };
}

/** The score is (1 + cosine) / 2. */
export function cosineOf(score: number): number {
  return 2 * score - 1;
}

/** With a probe, `similarityOf` reads each hit's score. */
export function readDocuments(filter: SearchFilter, ids: readonly string[], probe?: Embedding): object {
  const clauses = [...clausesOf(filter), { ids: { values: ids } }];
  // Lucene compares exactly when the filter leaves no more documents than are asked for.
  const should = probe
    ? [{ constant_score: { filter: has('model', probe.model), boost: 1 } }, nearest(clauses, probe, ids.length)]
    : [];
  return { size: ids.length, track_total_hits: false, _source: ['json'], query: { bool: { filter: clauses, should } } };
}

/** The score is 1 for having a vector of the probe's model, plus (1 + cosine) / 2. */
export function similarityOf(score: number): number | undefined {
  return score >= 1 ? cosineOf(score - 1) : undefined;
}

export function lackingVector(model: string, size: number, after?: readonly unknown[]): object {
  return {
    size,
    track_total_hits: false,
    _source: false,
    query: { bool: { filter: { exists: { field: 'at' } }, must_not: has('model', model) } },
    sort: [{ at: 'desc' }, { arrival: 'desc' }],
    search_after: after,
  };
}

/** The filter is inside the clause, so that it applies before the limit. */
function nearest(clauses: readonly object[], { model, vector }: Embedding, k: number): object {
  const filter = allOf([...clauses, has('model', model)]);
  const method_parameters = { ef_search: Math.max(k, MIN_EF_SEARCH) };
  return { knn: { vector: { vector: numbersOf(vector), k, filter, method_parameters } } };
}

function clausesOf({ within, kinds, tags = [] }: SearchFilter): object[] {
  return [
    'space' in within ? has('space', within.space) : anyOf('audience', within.audiences),
    ...(kinds ? [anyOf('kind', kinds)] : []),
    ...tags.map((tag) => has('tags', tag)),
  ];
}

function allOf(filter: readonly object[]): object {
  return { bool: { filter } };
}

function has(field: string, value: string): object {
  return { term: { [field]: { value: keyword(value) } } };
}

function anyOf(field: string, values: readonly string[]): object {
  return { terms: { [field]: values.map(keyword) } };
}
