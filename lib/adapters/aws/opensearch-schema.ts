import type { IndexEndpoint } from './opensearch-endpoint.js';
import { IndexMismatch, ignoreMissingIndex, OpenSearchError } from './opensearch-errors.js';

const MEND = 'Run `somni aws reindex --recreate` to build it again.';
const RECREATE_ATTEMPTS = 3;

/** How far an index has been filled with what was stored before it was made. A new index has not begun. */
export type Filling = { readonly done: true } | { readonly done?: false; readonly cursor?: string };

interface Mapping {
  readonly _meta?: { readonly filling?: Filling };
  readonly properties?: { readonly vector?: { readonly type?: string; readonly dimension?: number } };
}

/** Creates the index, and tells whether the one that exists fits. */
export class IndexSchema {
  constructor(
    private readonly endpoint: IndexEndpoint,
    private readonly dimensions: number,
    private readonly shards: number,
  ) {}

  /**
   * The size of the index's vectors, or nothing when there is no index.
   * @throws IndexMismatch for an index that Somni did not create.
   */
  async storedDimensions(): Promise<number | undefined> {
    const mapping = await this.mapping();
    if (!mapping) return undefined;
    const vector = mapping.properties?.vector;
    if (vector?.type === 'knn_vector') return vector.dimension;
    throw new IndexMismatch(`The index ${this.endpoint.name} does not have Somni's mapping. ${MEND}`);
  }

  /** It is kept in the index's own mapping, so that it is lost when the index is. */
  async filling(): Promise<Filling> {
    return (await this.mapping())?._meta?.filling ?? {};
  }

  async recordFilling(filling: Filling): Promise<void> {
    await this.endpoint.send('PUT', '/_mapping', { body: { _meta: { filling } } });
  }

  /** Creates the index unless it exists, and returns the size of its vectors. */
  async ensure(): Promise<number> {
    const stored = await this.storedDimensions();
    if (stored !== undefined) return stored;
    return (await this.create()) ? this.dimensions : this.ensure();
  }

  async recreate(): Promise<void> {
    // A write that lands between the two steps makes an index of its own, with a guessed mapping.
    for (let attempt = 1; attempt <= RECREATE_ATTEMPTS; attempt++) {
      await this.endpoint.send('DELETE', '').catch(ignoreMissingIndex);
      if (await this.create()) return;
    }
    this.requireFit(await this.ensure());
  }

  requireFit(stored: number | undefined, given = this.dimensions): void {
    if (stored === undefined || stored === given) return;
    const sizes = `holds vectors of ${stored} dimensions, but the embedder's have ${given}`;
    throw new IndexMismatch(`The index ${this.endpoint.name} ${sizes}. ${MEND}`);
  }

  private async mapping(): Promise<Mapping | undefined> {
    const answer = await this.endpoint
      .send<Record<string, { mappings: Mapping }>>('GET', '/_mapping')
      .catch(ignoreMissingIndex);
    return answer ? (Object.values(answer)[0]?.mappings ?? {}) : undefined;
  }

  /** False when another writer was first. */
  private async create(): Promise<boolean> {
    try {
      await this.endpoint.send('PUT', '', { body: definition(this.dimensions, this.shards) });
      return true;
    } catch (error) {
      if (error instanceof OpenSearchError && error.type === 'resource_already_exists_exception') return false;
      throw error;
    }
  }
}

function definition(dimension: number, shards: number): object {
  const exact = { type: 'keyword', doc_values: false };
  return {
    settings: {
      'index.knn': true,
      'index.number_of_shards': shards,
      // No replica on one node, and a copy in each zone on three.
      'index.auto_expand_replicas': '0-2',
      // Left at its default, a shard that is not searched for 30 s stops refreshing, and its next search waits.
      'index.refresh_interval': '1s',
    },
    mappings: {
      dynamic: false,
      properties: {
        audience: exact,
        space: exact,
        kind: exact,
        tags: exact,
        terms: exact,
        model: exact,
        at: { type: 'keyword' },
        arrival: { type: 'long' },
        vector: {
          type: 'knn_vector',
          dimension,
          space_type: 'cosinesimil',
          method: { name: 'hnsw', engine: 'lucene' },
        },
      },
    },
  };
}
