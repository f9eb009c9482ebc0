import { unique } from '../collections.js';
import type { SearchFilter, SearchIndex } from '../ports/search-index.js';
import { isNodeTerm, type Payload } from './documents.js';
import type { Ranked } from './rank.js';

const SEEDS = 3;
/** A weak match is no ground for a guess. */
const MIN_SEED_SCORE = 0.5;
const NOTES_A_HOP = 3;
/** The least that a context takes, so every direct match in it ranks as high or higher. */
const HOP_SCORE = 0.25;
/** An entity of more notes than this says little about any two of them. */
const MAX_NOTES_OF_A_LINK = 6;
/** In a small memory, an entity of more notes than this is a hub already when most notes name it. */
const FEW_NOTES = 3;

/** Notes that share a rare entity with one of the best-matching notes. The filter names the kinds of note to link. */
export async function hop(index: SearchIndex, filter: SearchFilter, ranked: readonly Ranked[]): Promise<Ranked[]> {
  const seeds = ranked
    .filter(({ document, score, withdrawnAt = '' }) => {
      return filter.kinds?.includes(document.kind) && score >= MIN_SEED_SCORE && withdrawnAt <= document.at;
    })
    .slice(0, SEEDS)
    .map(({ document }) => document);
  const nodes = unique(seeds.flatMap(({ terms }) => terms.filter(isNodeTerm)));
  if (nodes.length === 0) return [];

  const limit = SEEDS * MAX_NOTES_OF_A_LINK;
  const all = await index.byTerms(filter, nodes, limit);
  const isHub = (notes: number): boolean =>
    notes > MAX_NOTES_OF_A_LINK || (notes > FEW_NOTES && 2 * notes > all.documents);
  const counts = new Map(nodes.map((node, position) => [node, all.frequencies[position] ?? 0]));
  const links = nodes.filter((node) => (counts.get(node) ?? 0) > 1 && !isHub(counts.get(node) ?? 0));
  if (links.length === 0) return [];
  const { ids } = all.frequencies.some(isHub) ? await index.byTerms(filter, links, limit) : all;

  const direct = new Set(ranked.filter(({ score }) => score >= HOP_SCORE).map(({ document }) => document.id));
  const others = ids.filter((id) => !direct.has(id));
  const found = others.length > 0 ? await index.get<Payload>(filter, others) : [];
  return found
    .sort((a, b) => others.indexOf(a.document.id) - others.indexOf(b.document.id))
    .flatMap(({ document }) => {
      const seed = seeds.find(({ terms }) =>
        links.some((link) => terms.includes(link) && document.terms.includes(link)),
      );
      return seed ? { document, score: HOP_SCORE, via: seed.id } : [];
    })
    .slice(0, NOTES_A_HOP);
}
