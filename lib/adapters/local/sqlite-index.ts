import { setImmediate as breathe } from 'node:timers/promises';
import { chunks, compareText, unique } from '../../memory/collections.js';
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
} from '../../memory/ports/search-index.js';
import { bestRows } from './best-rows.js';
import type { Database } from './database.js';
import { loadNearestSearch } from './nearest-search.js';
import { DocumentReader, type Shelved } from './sqlite-index-documents.js';
import { Shelves } from './sqlite-index-shelves.js';
import { upgradeIndex } from './sqlite-index-upgrade.js';
import { VectorShelves } from './sqlite-index-vectors.js';
import { WordLists } from './sqlite-index-words.js';
import { quantize, type VectorSet } from './vector-set.js';

// A removed document keeps only its id and version. `model` is that of its vector, and '' while it has none.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS search_documents (
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    version INTEGER NOT NULL,
    shelf INTEGER,
    model TEXT,
    at TEXT,
    json TEXT
  );
  CREATE INDEX IF NOT EXISTS search_documents_by_model ON search_documents (model, at) WHERE model IS NOT NULL`;
const NO_MODEL = '';
const SELECT_ONE = 'SELECT row, version, shelf, model, json FROM search_documents WHERE id = ?';
const REPLACE = 'REPLACE INTO search_documents (row, id, version, shelf, model, at, json) VALUES (?, ?, ?, ?, ?, ?, ?)';
const NEXT_MODEL = 'SELECT min(model) AS model FROM search_documents WHERE model > ?';
const OF_MODEL = 'SELECT json FROM search_documents WHERE model = ? ORDER BY at DESC, row DESC LIMIT +?';
const IDS_ON_SHELVES = `
  SELECT json_group_array(id) AS json FROM search_documents WHERE shelf IN (SELECT value FROM json_each(?))`;
const PURGED_A_STEP = 200;

type Text = Pick<SearchDocument, 'id' | 'text'>;
type Stored = { row: number; version: number } & (
  | { shelf: number; model: string; json: string }
  | { shelf: null; model: null; json: null }
);

/** FTS5 for terms and exact search for vectors, in a file that several processes may share. It needs its connection to itself. */
export class SqliteIndex implements SearchIndex {
  private readonly shelves: Shelves;
  private readonly words: WordLists;
  private readonly vectors: VectorShelves;
  private readonly documents: DocumentReader;
  private seenVersion?: number;

  constructor(private readonly database: Database) {
    database.exec(SCHEMA);
    upgradeIndex(database);
    this.shelves = new Shelves(database);
    this.words = new WordLists(database);
    this.vectors = new VectorShelves(database);
    this.documents = new DocumentReader(database);
  }

  async put(documents: readonly SearchDocument[]): Promise<void> {
    this.database.transaction(() => {
      for (const document of documents) this.write(document, document);
    });
  }

  async remove(documents: readonly DocumentVersion[]): Promise<void> {
    this.database.transaction(() => {
      for (const document of documents) this.write(document, undefined);
    });
  }

  async purge(what: Purged): Promise<void> {
    for (const ids of chunks('ids' in what ? what.ids : this.idsWithin(what), PURGED_A_STEP)) {
      this.database.transaction(() => {
        for (const id of ids) {
          const stored = this.database.get<Stored>(SELECT_ONE, id);
          if (stored) this.takeDown(stored, undefined, null);
          this.database.run('DELETE FROM search_documents WHERE id = ?', id);
        }
      });
      await breathe();
    }
  }

  /** Drops the pieces of deleted words that FTS5 keeps to find its pages by. */
  scrub(): void {
    this.words.scrub();
  }

  async lackingVectors(model: string, limit: number): Promise<Text[]> {
    const lacking: SearchDocument[] = [];
    // Steps from one stored model to the next, so that the documents that need nothing are never read.
    for (let other: string | null = NO_MODEL; other !== null; other = this.modelAfter(other)) {
      const rows = other === model ? [] : this.database.all<{ json: string }>(OF_MODEL, other, limit);
      lacking.push(...rows.map(({ json }) => JSON.parse(json)));
    }
    const latest = lacking.sort((a, b) => compareText(b.at, a.at)).slice(0, limit);
    return latest.map(({ id, text }) => ({ id, text }));
  }

  async putVectors(vectors: readonly (Text & Embedding)[]): Promise<void> {
    this.database.transaction(() => {
      for (const { id, text, ...embedding } of vectors) {
        const stored = this.database.get<Stored>(SELECT_ONE, id);
        if (!stored || stored.json === null || JSON.parse(stored.json).text !== text) continue;
        this.vectors.put(stored.shelf, stored.row, embedding);
        this.database.run('UPDATE search_documents SET model = ? WHERE row = ?', embedding.model, stored.row);
      }
    });
  }

  async byTerms(filter: SearchFilter, terms: readonly string[], limit: number): Promise<TermMatches> {
    const { best, lists, documents } = this.searchTerms(filter, terms, limit);
    return { ids: best.map(({ document }) => document.id), frequencies: lists.map((rows) => rows.length), documents };
  }

  async readByTerms<Payload>(
    filter: SearchFilter,
    terms: readonly string[],
    limit: number,
  ): Promise<TermHolders<Payload>> {
    const { best, lists } = this.searchTerms(filter, terms, limit);
    const total = lists.length > 1 ? new Set(lists.flat()).size : (lists[0]?.length ?? 0);
    return { found: this.passing<Payload>(best, filter).map(({ document }) => document), total };
  }

  async byVector<Payload>(filter: SearchFilter, probe: Embedding, limit: number): Promise<FoundDocument<Payload>[]> {
    const search = await loadNearestSearch();
    this.noticeOtherWriters();
    const [shelves, places] = [this.shelves.named(filter), this.shelves.places(filter)];
    if (places.length === 0) return [];
    const { tagged } = this.words.find(places, [], filter.tags);
    const vector = quantize(probe.vector);
    const near = shelves.flatMap(({ shelf }) =>
      this.vectors.current(shelf, probe).nearest(search, vector, limit, tagged),
    );
    const nearest = near.sort((a, b) => a.distance - b.distance).slice(0, limit);
    return this.passing(this.documents.atRows(nearest.map(({ row }) => row)), filter, probe);
  }

  async get<Payload>(
    filter: SearchFilter,
    ids: readonly string[],
    probe?: Embedding,
  ): Promise<FoundDocument<Payload>[]> {
    this.noticeOtherWriters();
    return this.passing(this.documents.withIds(unique(ids)), filter, probe);
  }

  /** It reads the best documents even for their ids, as a caller's next step is to ask for them. */
  private searchTerms(
    filter: SearchFilter,
    terms: readonly string[],
    limit: number,
  ): { best: Shelved[]; lists: number[][]; documents: number } {
    this.noticeOtherWriters();
    const places = this.shelves.places(filter);
    if (places.length === 0) return { best: [], lists: terms.map(() => []), documents: 0 };
    const { lists, tagged } = this.words.find(places, terms, filter.tags);
    const documents = tagged?.size ?? places.reduce((sum, { size }) => sum + size, 0);
    return { best: this.documents.atRows(bestRows(lists, documents, limit)), lists, documents };
  }

  /** Another process may have moved a document since it was found, so the filter is applied to what was read. */
  private passing<Payload>(
    read: readonly Shelved[],
    filter: SearchFilter,
    probe?: Embedding,
  ): FoundDocument<Payload>[] {
    const vector = quantize(probe?.vector ?? new Float32Array());
    const found = (read as Shelved<Payload>[]).filter(({ document }) => passes(document, filter));
    const sets = new Map<number, VectorSet | undefined>(
      unique(found.map(({ shelf }) => shelf)).map((shelf) => [shelf, probe && this.vectors.current(shelf, probe)]),
    );
    return found.map(({ row, shelf, document }) => ({ document, similarity: sets.get(shelf)?.cosine(row, vector) }));
  }

  /** SQLite tells that another connection has written, but not what, so nothing that was read is kept. */
  private noticeOtherWriters(): void {
    const version = this.database.get<{ data_version: number }>('PRAGMA data_version')?.data_version;
    if (version === this.seenVersion) return;
    this.seenVersion = version;
    for (const reader of [this.shelves, this.words, this.documents]) reader.forgetAll();
  }

  /** Replaces what is stored under the id with a document, or with none. */
  private write({ id, version }: DocumentVersion, document: SearchDocument | undefined): void {
    const stored = this.database.get<Stored>(SELECT_ONE, id);
    const json = document ? JSON.stringify(document) : null;
    if (stored && (stored.version > version || (stored.version === version && stored.json === json))) return;
    const place = document && this.shelves.enter(document);
    const shelf = place?.shelf ?? null;
    const keptModel = stored && this.takeDown(stored, document, shelf);
    const model = document ? (keptModel ?? NO_MODEL) : null;
    const values = [stored?.row ?? null, id, version, shelf, model, document?.at ?? null, json];
    const row = this.database.run(REPLACE, ...values).lastInsertRowid;
    if (document && place) this.words.add(row, place, document);
  }

  /** Takes a document off its shelf. Returns the model of its vector, if that serves its successor too. */
  private takeDown(stored: Stored, successor: SearchDocument | undefined, shelf: number | null): string | undefined {
    if (stored.json === null) return undefined;
    const document: SearchDocument = JSON.parse(stored.json);
    this.shelves.leave(stored.shelf);
    this.words.delete(stored.row);
    this.documents.forget(stored.row);
    if (stored.model === NO_MODEL) return undefined;
    if (shelf === null || successor?.text !== document.text) {
      this.vectors.delete(stored.shelf, stored.row);
      return undefined;
    }
    if (shelf !== stored.shelf) this.vectors.move(stored.shelf, shelf, stored.row);
    return stored.model;
  }

  private idsWithin(what: Exclude<Purged, { ids: unknown }>): string[] {
    this.noticeOtherWriters();
    const shelves = this.shelves.named({ within: 'space' in what ? what : { audiences: [what.audience] } });
    const numbers = JSON.stringify(shelves.map(({ shelf }) => shelf));
    return JSON.parse(this.database.get<{ json: string }>(IDS_ON_SHELVES, numbers)?.json ?? '[]');
  }

  private modelAfter(model: string): string | null {
    return this.database.get<{ model: string | null }>(NEXT_MODEL, model)?.model ?? null;
  }
}
