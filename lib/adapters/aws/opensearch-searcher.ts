import type { IndexEndpoint } from './opensearch-endpoint.js';
import { type Fault, ignoreMissingIndex, OpenSearchError, refusal } from './opensearch-errors.js';

export interface Hit {
  readonly _id: string;
  readonly _score: number;
  readonly _source: { readonly json: string };
  readonly sort: readonly unknown[];
  readonly matched_queries?: readonly string[];
}

interface TermBucket {
  readonly doc_count: number;
  readonly best?: Pick<SearchResult, 'hits'>;
}

export interface SearchResult {
  readonly hits: { readonly total?: { readonly value: number }; readonly hits: readonly Hit[] };
  readonly aggregations?: { readonly terms: { readonly buckets: readonly TermBucket[] } };
}

interface Response extends SearchResult {
  readonly status: number;
  readonly error?: Fault;
  readonly timed_out?: boolean;
  readonly _shards?: { readonly total: number; readonly successful: number };
}

const NOTHING: SearchResult = { hits: { hits: [] } };

/** Sends the searches that are asked for in one turn of the event loop as one request. Each fails alone. */
export class Searcher {
  private next?: { readonly bodies: object[]; readonly responses: Promise<Response[]> };

  constructor(private readonly endpoint: IndexEndpoint) {}

  /** Finds nothing when there is no index. */
  async search(body: object): Promise<SearchResult> {
    return (await this.enqueue(body).catch(ignoreMissingIndex)) ?? NOTHING;
  }

  private async enqueue(body: object): Promise<SearchResult> {
    if (!this.next) {
      const bodies: object[] = [];
      this.next = { bodies, responses: new Promise(setImmediate).then(() => this.send(bodies)) };
    }
    const position = this.next.bodies.push(body) - 1;
    const response = (await this.next.responses)[position];
    const what = `a search of ${this.endpoint.name}`;
    if (response?.error) throw refusal(what, response.status, response.error);
    if (!response || response.timed_out || response._shards?.successful !== response._shards?.total) {
      throw new OpenSearchError(`OpenSearch answered only a part of ${what}.`);
    }
    return response;
  }

  private async send(bodies: readonly object[]): Promise<Response[]> {
    this.next = undefined;
    const lines = bodies.flatMap((body) => ['{}', JSON.stringify(body)]);
    return (await this.endpoint.send<{ responses?: Response[] }>('POST', '/_msearch', { lines })).responses ?? [];
  }
}
