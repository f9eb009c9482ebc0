import { chunks } from '../../../collections.js';
import {
  type DocumentVersion,
  type Embedding,
  type FoundDocument,
  type Purged,
  passes,
  type SearchDocument,
  type SearchFilter,
  type SearchIndex,
  type TermHolders,
  type TermMatches,
} from '../../../ports/search-index.js';

const IDS_A_READ = 500;
/** How much deeper a search of the real index goes, at most, to make up for documents that are hidden here. */
const MAX_READ_AHEAD = 500;

interface Shadow {
  /** What the real index holds under this id. */
  readonly below?: SearchDocument;
  /** Absent when it is removed. */
  document?: SearchDocument;
  embedding?: Embedding;
}

type Worded = Pick<SearchDocument, 'id' | 'text'>;

/** Reads through to an index, and keeps its own writes to one space in memory. They must come in order. */
export class OverlayIndex implements SearchIndex {
  private readonly shadows = new Map<string, Shadow>();

  /** @param space A `spaceKey`. */
  constructor(
    private readonly base: SearchIndex,
    private readonly space: string,
  ) {}

  put(documents: readonly SearchDocument[]): Promise<void> {
    return this.write(new Map(documents.map((document) => [document.id, document])));
  }

  remove(documents: readonly DocumentVersion[]): Promise<void> {
    return this.purge({ ids: documents.map(({ id }) => id) });
  }

  async purge(what: Purged): Promise<void> {
    if (!('ids' in what)) throw new RangeError('An overlay purges documents only by their ids.');
    await this.write(new Map(what.ids.map((id) => [id, undefined])));
  }

  async lackingVectors(model: string, limit: number): Promise<Worded[]> {
    return [...this.shadows.values()]
      .flatMap(({ document, embedding }) => (document && embedding?.model !== model ? document : []))
      .slice(0, limit);
  }

  async putVectors(vectors: readonly (Worded & Embedding)[]): Promise<void> {
    for (const { id, text, model, vector } of vectors) {
      const shadow = this.shadows.get(id);
      if (shadow?.document?.text === text) shadow.embedding = { model, vector };
    }
  }

  async byTerms(filter: SearchFilter, terms: readonly string[], limit: number): Promise<TermMatches> {
    const { own, hidden } = this.within(filter);
    const real = await this.base.byTerms(filter, terms, limit + Math.min(hidden.length, MAX_READ_AHEAD));
    if (own.length + hidden.length === 0) return real;
    const having = (term: string, documents: readonly SearchDocument[]): number =>
      documents.filter((document) => document.terms.includes(term)).length;
    const documents = real.documents - hidden.length + own.length;
    const frequencies = terms.map((term, n) => (real.frequencies[n] ?? 0) - having(term, hidden) + having(term, own));
    const rarity = frequencies.map((frequency) => Math.log(1 + documents / Math.max(1, frequency)));
    const candidates = [...latestFirst(own), ...real.ids.filter((id) => !this.shadows.has(id))];
    const scored = (await this.get(filter, candidates)).map(({ document }) => ({
      id: document.id,
      score: terms.reduce((sum, term, n) => sum + (document.terms.includes(term) ? (rarity[n] ?? 0) : 0), 0),
    }));
    return {
      ids: best(
        scored.filter(({ score }) => score > 0),
        limit,
      ),
      frequencies,
      documents,
    };
  }

  async readByTerms<Payload>(
    filter: SearchFilter,
    terms: readonly string[],
    limit: number,
  ): Promise<TermHolders<Payload>> {
    const { own, hidden } = this.within(filter);
    if (own.length + hidden.length === 0) return this.base.readByTerms(filter, terms, limit);
    const [{ ids }, { total }] = await Promise.all([
      this.byTerms(filter, terms, limit),
      this.base.readByTerms(filter, terms, 0),
    ]);
    const holders = (documents: readonly SearchDocument[]): number =>
      documents.filter((document) => terms.some((term) => document.terms.includes(term))).length;
    const found = (await this.get<Payload>(filter, ids)).map(({ document }) => document);
    return {
      found: found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)),
      total: total - holders(hidden) + holders(own),
    };
  }

  async byVector<Payload>(filter: SearchFilter, probe: Embedding, limit: number): Promise<FoundDocument<Payload>[]> {
    const { own, hidden } = this.within(filter);
    const real = await this.base.byVector<Payload>(filter, probe, limit + Math.min(hidden.length, MAX_READ_AHEAD));
    if (own.length + hidden.length === 0) return real;
    const written = await this.get<Payload>(filter, latestFirst(own), probe);
    return [...written, ...real.filter(({ document }) => !this.shadows.has(document.id))]
      .filter(({ similarity }) => similarity !== undefined)
      .sort((a, b) => (b.similarity ?? 0) - (a.similarity ?? 0))
      .slice(0, limit);
  }

  async get<Payload>(
    filter: SearchFilter,
    ids: readonly string[],
    probe?: Embedding,
  ): Promise<FoundDocument<Payload>[]> {
    const bare = ids.filter((id) => !this.shadows.has(id));
    const own = ids.flatMap((id) => {
      const { document, embedding } = this.shadows.get(id) ?? {};
      return document && passes(document, filter) ? { document, similarity: cosine(embedding, probe) } : [];
    });
    const real = bare.length > 0 ? await this.base.get<Payload>(filter, bare, probe) : [];
    return [...(own as FoundDocument<Payload>[]), ...real];
  }

  private async write(documents: ReadonlyMap<string, SearchDocument | undefined>): Promise<void> {
    for (const ids of chunks([...documents.keys()], IDS_A_READ)) {
      const bare = ids.filter((id) => !this.shadows.has(id));
      const found =
        bare.length > 0 ? await this.base.get<SearchDocument['payload']>({ within: { space: this.space } }, bare) : [];
      const real = new Map(found.map(({ document }) => [document.id, document]));
      for (const id of ids) {
        const [document, earlier] = [documents.get(id), this.shadows.get(id)];
        const embedding = earlier?.document?.text === document?.text ? earlier?.embedding : undefined;
        this.shadows.set(id, { below: earlier?.below ?? real.get(id), document, embedding });
      }
    }
  }

  private within(filter: SearchFilter): { own: SearchDocument[]; hidden: SearchDocument[] } {
    const [own, hidden]: [SearchDocument[], SearchDocument[]] = [[], []];
    for (const { document, below } of this.shadows.values()) {
      if (document && passes(document, filter)) own.push(document);
      if (below && passes(below, filter)) hidden.push(below);
    }
    return { own, hidden };
  }
}

/** The latest written come first, as among equals in a real index. */
function latestFirst(written: readonly SearchDocument[]): string[] {
  return written.map(({ id }) => id).reverse();
}

function best(scored: readonly { id: string; score: number }[], limit: number): string[] {
  return scored
    .toSorted((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ id }) => id);
}

function cosine(a: Embedding | undefined, b: Embedding | undefined): number | undefined {
  if (!a || a.model !== b?.model) return undefined;
  const dot = (x: Float32Array, y: Float32Array): number => x.reduce((sum, value, n) => sum + value * (y[n] ?? 0), 0);
  return dot(a.vector, b.vector) / (Math.sqrt(dot(a.vector, a.vector) * dot(b.vector, b.vector)) || 1);
}
