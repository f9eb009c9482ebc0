import type { Json } from '../json.js';

/** Of the writes to one id, the highest version stands, and of equals the last. */
export interface DocumentVersion {
  readonly id: string;
  readonly version: number;
}

export interface SearchDocument<Payload = Json> extends DocumentVersion {
  /** Who may read it: an `audienceKey`. */
  readonly audience: string;
  /** What holds its audience, for those who may read every user's: a `spaceKey`. */
  readonly space: string;
  readonly kind: string;
  readonly tags: readonly string[];
  /** ISO time. */
  readonly at: string;
  /** What its vector is made from. */
  readonly text: string;
  /** The core's analysis of it. An adapter compares them exactly, and never reads them as syntax. */
  readonly terms: readonly string[];
  /** Handed back as it was given. */
  readonly payload: Payload;
}

export interface SearchFilter {
  /** A document must be of one of these audiences; or, for a reviewer, of any audience in this space. */
  readonly within: { readonly audiences: readonly string[] } | { readonly space: string };
  /** It must be of one of these. */
  readonly kinds?: readonly string[];
  /** It must have all of these. */
  readonly tags?: readonly string[];
}

export function passes(
  { space, audience, kind, tags }: SearchDocument<unknown>,
  { within, kinds, tags: wanted = [] }: SearchFilter,
): boolean {
  const isWithin = 'space' in within ? space === within.space : within.audiences.includes(audience);
  return isWithin && (kinds?.includes(kind) ?? true) && wanted.every((tag) => tags.includes(tag));
}

export interface Embedding {
  readonly model: string;
  readonly vector: Float32Array;
}

/** The counts are of documents that pass the filter, so that no one's ranking depends on another's data. */
export interface TermMatches {
  /** Documents with any of the terms: first those with more of them, and with rarer ones. */
  readonly ids: string[];
  /** For each term, in the order asked, how many documents have it. */
  readonly frequencies: number[];
  readonly documents: number;
}

export interface TermHolders<Payload = Json> {
  /** The best of the documents with any of the terms. */
  readonly found: SearchDocument<Payload>[];
  /** How many there are, also past the limit. */
  readonly total: number;
}

export interface FoundDocument<Payload = Json> {
  readonly document: SearchDocument<Payload>;
  /** Its cosine with the probe, to within 0.02. Absent when it has no vector of the probe's model. */
  readonly similarity?: number;
}

/** Documents by their ids, or all those of one audience or space. */
export type Purged = { readonly ids: readonly string[] } | { readonly audience: string } | { readonly space: string };

export const MAX_SEARCH_TERMS = 128;

/**
 * Finds candidates; the core scores them, so that every backend ranks alike. Filters apply before limits.
 * Each read is one round trip. Searches may lag behind writes, so the core checks what it finds against the table.
 */
export interface SearchIndex {
  /** A document keeps its vector for as long as its text stays the same. */
  put(documents: readonly SearchDocument[]): Promise<void>;
  /** Also refuses lower versions that arrive later, for at least a minute. */
  remove(documents: readonly DocumentVersion[]): Promise<void>;
  /** Leaves no trace of the documents, so that their ids can start again at any version. */
  purge(what: Purged): Promise<void>;
  /** Documents that have no vector of this model, latest `at` first. */
  lackingVectors(model: string, limit: number): Promise<Pick<SearchDocument, 'id' | 'text'>[]>;
  /**
   * Replaces any vector that a document had. Ignores a document that is gone, or whose text has changed.
   * Once it resolves, `lackingVectors` knows of the write.
   */
  putVectors(vectors: readonly (Pick<SearchDocument, 'id' | 'text'> & Embedding)[]): Promise<void>;
  /** Takes up to `MAX_SEARCH_TERMS` different terms. */
  byTerms(filter: SearchFilter, terms: readonly string[], limit: number): Promise<TermMatches>;
  /** As `byTerms`, for a caller that needs the documents themselves, and no count of each term. */
  readByTerms<Payload>(filter: SearchFilter, terms: readonly string[], limit: number): Promise<TermHolders<Payload>>;
  /** The documents with the nearest vectors of the probe's model, nearest first. */
  byVector<Payload>(filter: SearchFilter, probe: Embedding, limit: number): Promise<FoundDocument<Payload>[]>;
  /** Those of the documents that exist and pass the filter, in any order. */
  get<Payload>(filter: SearchFilter, ids: readonly string[], probe?: Embedding): Promise<FoundDocument<Payload>[]>;
}
