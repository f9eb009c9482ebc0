import type { FoundDocument } from '../ports/search-index.js';
import type { Candidates } from './candidates.js';
import { entityTerm, type MemoryDocument, type Payload } from './documents.js';
import type { Query } from './query.js';
import { isTelling, termsOf } from './text/terms.js';

/** BM25's constants. A fixed usual length spares the index from keeping an average. */
const SATURATION = 1;
const LENGTH_PENALTY = 0.5;
const USUAL_TERMS = 20;

const SHORT_TASK_TERMS = 4;
/** A similarity this far under the floor says that two texts have nothing in common. */
const UNRELATED_SHARE_OF_FLOOR = 1 / 3;

/** How one document, taken alone, answers a query. */
export interface Match {
  readonly document: MemoryDocument;
  /** BM25. */
  readonly keyword: number;
  /** How far its similarity is above that of an unrelated text. Absent when it has no vector. */
  readonly meaning?: number;
  readonly similarity?: number;
  /** It is from a day that the query names. */
  readonly timely: boolean;
  /** It was said by someone whom the query names. */
  readonly byNamedSpeaker: boolean;
  /** It would be worth offering if nothing better were found. */
  readonly relevant: boolean;
}

export function matchAll(candidates: Candidates, query: Query, similarityFloor: number): Match[] {
  const asked = new Map<string, AskedTerm>();
  for (const [term, weight] of query.terms) {
    const frequency = candidates.frequencies.get(term) ?? 0;
    const rarity = Math.log(1 + (candidates.documents - frequency + 0.5) / (frequency + 0.5));
    const entry = { term, weight, rarity };
    asked.set(term, entry).set(entityTerm(term), entry);
  }
  return candidates.found.map((found) => matchOf(found, asked, query, similarityFloor));
}

interface AskedTerm {
  readonly term: string;
  readonly weight: number;
  readonly rarity: number;
}

function matchOf(
  { document, similarity }: FoundDocument<Payload>,
  asked: ReadonlyMap<string, AskedTerm>,
  query: Query,
  floor: number,
): Match {
  const { terms, payload } = document;
  const words = sharedWords(terms, asked);
  const timely = query.dates.some((date) => terms.includes(date));
  const speaker = payload.type === 'passage' ? payload.speaker : undefined;
  const byNamedSpeaker = speaker !== undefined && termsOf(speaker).some((term) => query.terms.has(term));

  const certain = words.namesEntity || words.weight > query.weight / 2 || (timely && query.onlyAboutTime);
  // One word of a long task is weak evidence. It stands only for a note, which is terse, with no vector to judge by.
  const oneWordWillDo = query.weight <= SHORT_TASK_TERMS || (payload.type === 'note' && similarity === undefined);
  const likely = (words.telling && oneWordWillDo) || words.weight + Number(timely) >= 2 || byNamedSpeaker;
  const unrelated = floor * UNRELATED_SHARE_OF_FLOOR;
  // Shared words can be chance, so where there is a vector it must not disagree.
  const relevant = certain || (similarity === undefined ? likely : similarity >= (likely ? unrelated : floor));
  const meaning = similarity === undefined ? undefined : Math.max(0, similarity - unrelated);
  return { document, keyword: words.score, meaning, similarity, timely, byNamedSpeaker, relevant };
}

function sharedWords(
  terms: readonly string[],
  asked: ReadonlyMap<string, AskedTerm>,
): { score: number; weight: number; telling: boolean; namesEntity: boolean } {
  const shared = { score: 0, weight: 0, telling: false, namesEntity: false };
  const counts = new Map<AskedTerm, number>();
  for (const term of terms) {
    const entry = asked.get(term);
    if (!entry) continue;
    counts.set(entry, (counts.get(entry) ?? 0) + 1);
    if (entry.weight < 1) continue;
    shared.telling ||= isTelling(entry.term);
    shared.namesEntity ||= term !== entry.term;
  }
  const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * terms.length) / USUAL_TERMS);
  for (const [{ weight, rarity }, count] of counts) {
    shared.score += (weight * rarity * count) / (count + damping);
    shared.weight += weight;
  }
  return shared;
}
