import { uniqueBy } from '../../memory/collections.js';
import type { SearchFilter } from '../../memory/ports/search-index.js';
import { countDocuments, holdersOf } from './opensearch-queries.js';
import type { Hit, Searcher } from './opensearch-searcher.js';

/** OpenSearch's default for `index.max_inner_result_window`. */
const MAX_HITS_A_TERM = 100;
/** The terms' own lists together hold about so many times the limit. A document is ten times the size of an id. */
const OVERFETCH = { ids: 8, documents: 3 } as const;

export interface TermHits {
  /** First those with more of the terms, and with rarer ones; of equals the last to arrive. */
  readonly hits: readonly Hit[];
  readonly frequencies: number[];
  /** How many documents have any of the terms. */
  readonly holders: number;
  readonly documents: number;
}

/**
 * Ranks by terms in one round trip. How rare a term is comes only with the answer, so each term brings a list of its
 * own, which holds all the documents of a rare one, and the lists are weighed here. That can miss a document only if
 * each of its terms has a full list of others with at least as many terms.
 */
export async function searchTerms(
  searcher: Searcher,
  filter: SearchFilter,
  terms: readonly string[],
  limit: number,
  read: keyof typeof OVERFETCH,
): Promise<TermHits> {
  const hasRivals = terms.length > 1;
  const share = Math.ceil((OVERFETCH[read] * limit) / terms.length);
  const sizeEach = hasRivals ? Math.min(share, limit, MAX_HITS_A_TERM) : 0;
  const lists = { size: limit, sizeEach, withDocuments: read === 'documents' };
  const [all, found] = await Promise.all([
    hasRivals || read === 'ids' ? searcher.search(countDocuments(filter)) : undefined,
    terms.length > 0 ? searcher.search(holdersOf(filter, terms, lists)) : undefined,
  ]);
  const buckets = found?.aggregations?.terms.buckets ?? [];
  const frequencies = terms.map((_, position) => buckets[position]?.doc_count ?? 0);
  // A refresh may fall between the two searches.
  const documents = Math.max(all?.hits.total?.value ?? 0, ...frequencies);
  const rarities = frequencies.map((frequency) => Math.log(1 + documents / frequency));
  const listed = [...(found?.hits.hits ?? []), ...buckets.flatMap(({ best }) => best?.hits.hits ?? [])];
  const hits = bestFirst(
    uniqueBy(listed, (hit) => hit._id),
    rarities,
  ).slice(0, limit);
  return { hits, frequencies, holders: found?.hits.total?.value ?? 0, documents };
}

function bestFirst(hits: readonly Hit[], rarities: readonly number[]): Hit[] {
  const weighed = hits.map((hit) => {
    const sum = (hit.matched_queries ?? []).reduce((total, name) => total + (rarities[Number(name)] ?? 0), 0);
    // Rounded, so that the order of adding breaks no tie.
    return { hit, weight: Math.fround(sum), arrival: Number(hit.sort[1]) };
  });
  return weighed.sort((a, b) => b.weight - a.weight || b.arrival - a.arrival).map(({ hit }) => hit);
}
