// The requests that it sends, for IAM. None leaves the index, and no body names another.
//
//   Reading (es:ESHttpGet, es:ESHttpPost)
//     POST   INDEX/_msearch   byTerms, readByTerms, byVector, get, lackingVectors
//     POST   INDEX/_mget      lackingVectors
//     GET    INDEX/_mapping   checkIndex, filling, and to explain a refused vector search
//   Writing (also es:ESHttpPut, es:ESHttpDelete)
//     GET    INDEX/_mapping   before each write
//     PUT    INDEX            when it is missing: put, remove, putVectors, ensureIndex, recreate
//     PUT    INDEX/_mapping   recordFilling
//     POST   INDEX/_bulk      put, remove, putVectors
//     POST   INDEX/_refresh, INDEX/_delete_by_query   purge
//     DELETE INDEX            recreate

import type { Client } from '@opensearch-project/opensearch';
import type {
  DocumentVersion,
  Embedding,
  FoundDocument,
  Purged,
  SearchDocument,
  SearchFilter,
  SearchIndex,
  TermHolders,
  TermMatches,
} from '../../memory/ports/search-index.js';
import { VectorBacklog } from './opensearch-backlog.js';
import { writeAll } from './opensearch-bulk.js';
import { putUpdate, removeUpdate, type Update, vectorUpdate } from './opensearch-documents.js';
import { IndexEndpoint } from './opensearch-endpoint.js';
import { IndexMismatch, OpenSearchError } from './opensearch-errors.js';
import { purgeDocuments } from './opensearch-purge.js';
import { cosineOf, rankByVector, readDocuments, similarityOf } from './opensearch-queries.js';
import { type Filling, IndexSchema } from './opensearch-schema.js';
import { type Hit, Searcher } from './opensearch-searcher.js';
import { searchTerms } from './opensearch-terms.js';

export interface OpenSearchIndexOptions {
  readonly client: Client;
  readonly indexName: string;
  /** The size of the embedder's vectors. */
  readonly dimensions: number;
  /** Counts only when the index is created. Default: 1. */
  readonly shards?: number;
}

type Text = Pick<SearchDocument, 'id' | 'text'>;

/** Exact terms and k-NN in one index. Only a purge forces a refresh, so searches see a write about a second later. */
export class OpenSearchIndex implements SearchIndex {
  private readonly endpoint: IndexEndpoint;
  private readonly schema: IndexSchema;
  private readonly searcher: Searcher;
  private readonly backlog: VectorBacklog;

  constructor({ client, indexName, dimensions, shards = 1 }: OpenSearchIndexOptions) {
    this.endpoint = new IndexEndpoint(client, indexName);
    this.schema = new IndexSchema(this.endpoint, dimensions, shards);
    this.searcher = new Searcher(this.endpoint);
    this.backlog = new VectorBacklog(this.endpoint, this.searcher);
  }

  /**
   * Creates the index unless it exists.
   * @throws IndexMismatch
   */
  async ensureIndex(): Promise<void> {
    this.schema.requireFit(await this.schema.ensure());
  }

  /**
   * Whether the index exists. It needs only the right to read.
   * @throws IndexMismatch
   */
  async checkIndex(): Promise<boolean> {
    const stored = await this.schema.storedDimensions();
    this.schema.requireFit(stored);
    return stored !== undefined;
  }

  filling(): Promise<Filling> {
    return this.schema.filling();
  }

  recordFilling(filling: Filling): Promise<void> {
    return this.schema.recordFilling(filling);
  }

  /** Replaces the index with an empty one. */
  recreate(): Promise<void> {
    return this.schema.recreate();
  }

  async put(documents: readonly SearchDocument[]): Promise<void> {
    await this.write(documents.map(putUpdate));
    this.backlog.remember(documents);
  }

  remove(documents: readonly DocumentVersion[]): Promise<void> {
    return this.write(documents.map(removeUpdate));
  }

  async purge(what: Purged): Promise<void> {
    if ((await this.schema.storedDimensions()) !== undefined) await purgeDocuments(this.endpoint, what);
  }

  async lackingVectors(model: string, limit: number): Promise<Text[]> {
    return (await this.backlog.latest(model, limit)).map(({ id, text }) => ({ id, text }));
  }

  putVectors(vectors: readonly (Text & Embedding)[]): Promise<void> {
    return this.write(vectors.map(vectorUpdate), vectors);
  }

  async byTerms(filter: SearchFilter, terms: readonly string[], limit: number): Promise<TermMatches> {
    const { hits, frequencies, documents } = await searchTerms(this.searcher, filter, terms, limit, 'ids');
    return { ids: hits.map((hit) => hit._id), frequencies, documents };
  }

  async readByTerms<Payload>(
    filter: SearchFilter,
    terms: readonly string[],
    limit: number,
  ): Promise<TermHolders<Payload>> {
    const { hits, holders } = await searchTerms(this.searcher, filter, terms, limit, 'documents');
    return { found: hits.map(documentOf<Payload>), total: holders };
  }

  async byVector<Payload>(filter: SearchFilter, probe: Embedding, limit: number): Promise<FoundDocument<Payload>[]> {
    if (limit < 1) return [];
    const hits = await this.hitsOf(rankByVector(filter, probe, limit), probe);
    return hits.map((hit) => ({ document: documentOf(hit), similarity: cosineOf(hit._score) }));
  }

  async get<Payload>(
    filter: SearchFilter,
    ids: readonly string[],
    probe?: Embedding,
  ): Promise<FoundDocument<Payload>[]> {
    if (ids.length === 0) return [];
    try {
      const hits = await this.hitsOf(readDocuments(filter, ids, probe), probe);
      return hits.map((hit) => ({ document: documentOf(hit), similarity: similarityOf(hit._score) }));
    } catch (error) {
      // No stored vector is then of the probe's model. `byVector` reports the mismatch.
      if (error instanceof IndexMismatch) return this.get(filter, ids);
      throw error;
    }
  }

  /** Words are still indexed while the vectors' size does not fit. */
  private async write(updates: readonly Update[], embeddings: readonly Embedding[] = []): Promise<void> {
    if (updates.length === 0) return;
    // Asked each time, as a write to an index that has been deleted would make one with a guessed mapping.
    const stored = await this.schema.ensure();
    for (const { vector } of embeddings) this.schema.requireFit(stored, vector.length);
    await writeAll(this.endpoint, updates);
  }

  private async hitsOf(search: object, probe?: Embedding): Promise<readonly Hit[]> {
    try {
      return (await this.searcher.search(search)).hits.hits;
    } catch (error) {
      if (probe && error instanceof OpenSearchError && error.status === 400) {
        this.schema.requireFit(await this.schema.storedDimensions(), probe.vector.length);
      }
      throw error;
    }
  }
}

function documentOf<Payload>(hit: Hit): SearchDocument<Payload> {
  return JSON.parse(hit._source.json);
}
