import { unique, uniqueBy } from '../collections.js';
import type { SearchFilter, SearchIndex } from '../ports/search-index.js';
import { isNodeTerm, type MemoryDocument, type Payload } from './documents.js';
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
const MAX_ENTITIES = 24;

/** A rare entity, and all the notes that name it. */
export interface Link {
  readonly node: string;
  readonly notes: readonly MemoryDocument[];
  readonly rarity: number;
}

/** The rare entities of the best-matching notes, in one round trip. The filter names the kinds of note to link. */
export async function linksOf(index: SearchIndex, filter: SearchFilter, ranked: readonly Ranked[]): Promise<Link[]> {
  const nodes = unique(seedsOf(filter, ranked).flatMap(({ terms }) => terms.filter(isNodeTerm))).slice(0, MAX_ENTITIES);
  if (nodes.length === 0) return [];
  const [{ documents }, entities] = await Promise.all([
    index.byTerms(filter, [], 0),
    Promise.all(
      nodes.map(async (node) => ({ node, ...(await index.readByTerms<Payload>(filter, [node], MAX_NOTES_OF_A_LINK)) })),
    ),
  ]);
  const isHub = (notes: number): boolean => notes > MAX_NOTES_OF_A_LINK || (notes > FEW_NOTES && 2 * notes > documents);
  return entities
    .filter(({ total }) => total > 1 && !isHub(total))
    .map(({ node, found, total }) => ({ node, notes: found, rarity: Math.log(1 + documents / total) }));
}

/** The notes that the links join to one of the best-matching notes: first those with more links, and with rarer ones. */
export function hop(links: readonly Link[], filter: SearchFilter, ranked: readonly Ranked[]): Ranked[] {
  if (links.length === 0) return [];
  const seeds = seedsOf(filter, ranked);
  const live = links.filter(({ node }) => seeds.some(({ terms }) => terms.includes(node)));
  const direct = new Set(ranked.filter(({ score }) => score >= HOP_SCORE).map(({ document }) => document.id));
  const others = live.flatMap(({ notes }) => notes).filter(({ id }) => !direct.has(id));
  return uniqueBy(others, ({ id }) => id)
    .map((document) => {
      const shared = live.filter(({ node }) => document.terms.includes(node));
      const seed = seeds.find(({ terms }) => shared.some(({ node }) => terms.includes(node)));
      return { document, via: seed?.id, strength: shared.reduce((sum, { rarity }) => sum + rarity, 0) };
    })
    .sort((a, b) => b.strength - a.strength)
    .slice(0, NOTES_A_HOP)
    .map(({ document, via }) => ({ document, score: HOP_SCORE, via }));
}

function seedsOf({ kinds }: SearchFilter, ranked: readonly Ranked[]): MemoryDocument[] {
  return ranked
    .filter(({ document, score, withdrawnAt = '' }) => {
      return kinds?.includes(document.kind) && score >= MIN_SEED_SCORE && withdrawnAt <= document.at;
    })
    .slice(0, SEEDS)
    .map(({ document }) => document);
}
