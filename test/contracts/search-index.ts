import { describe, expect, it } from 'vitest';
import {
  type Embedding,
  MAX_SEARCH_TERMS,
  type SearchDocument,
  type SearchFilter,
  type SearchIndex,
} from '../../lib/memory/ports/search-index.js';
import { AWKWARD_JSON, type Factory } from './fixture.js';

export interface SearchIndexFixture {
  readonly index: SearchIndex;
  /** The size of the vectors that the index takes, at least 2. */
  readonly dimensions: number;
  /** Resolves once searches see all writes so far. */
  settle(): void | Promise<void>;
}

export const MINE: SearchFilter = { within: { audiences: ['mine'] } };

export function documentOf(id: string, fields: Partial<SearchDocument> = {}): SearchDocument {
  const place = { audience: 'mine', space: 'home', kind: 'fact', tags: [], at: '2026-01-01T00:00:00.000Z' };
  return { id, version: 1, ...place, text: `text of ${id}`, terms: ['word'], payload: null, ...fields };
}

export const idsOf = (found) => found.map(({ document }) => document.id);

/** The fixture, with writes that wait until they can be seen. A vector is given by its angle from the probe's. */
async function open(create: Factory<SearchIndexFixture>) {
  const { index, dimensions, settle } = await create();
  const at = (degrees: number, model = 'model'): Embedding => {
    const vector = new Float32Array(dimensions);
    vector.set([Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]);
    return { model, vector };
  };
  const settled = (write: Promise<void>): Promise<void> => write.then(settle);
  return {
    index,
    at,
    put: (...documents: SearchDocument[]) => settled(index.put(documents)),
    remove: (id: string, version: number) => settled(index.remove([{ id, version }])),
    embed: (angles: Record<string, number>, model?: string) =>
      settled(
        index.putVectors(
          Object.entries(angles).map(([id, angle]) => ({ id, text: `text of ${id}`, ...at(angle, model) })),
        ),
      ),
    withTerm: async (term: string) => (await index.byTerms(MINE, [term], 100)).ids.toSorted(),
    nearest: (model?: string) => index.byVector(MINE, at(0, model), 100).then(idsOf),
    lacking: async (model = 'model', limit = 100) => (await index.lackingVectors(model, limit)).map(({ id }) => id),
  };
}

export function searchIndexContract(create: Factory<SearchIndexFixture>): void {
  describe('terms', () => termsContract(create));
  describe('vectors', () => vectorsContract(create));
  describe('filters', () => filtersContract(create));
  describe('versions', () => versionsContract(create));
}

function termsContract(create: Factory<SearchIndexFixture>): void {
  it('finds nothing in an empty index, or for no terms', async () => {
    const { index, put, nearest } = await open(create);
    expect(await index.byTerms(MINE, ['word'], 5)).toEqual({ ids: [], frequencies: [0], documents: 0 });
    expect(await nearest()).toEqual([]);
    await put(documentOf('a'));
    expect(await index.byTerms(MINE, [], 5)).toEqual({ ids: [], frequencies: [], documents: 1 });
    expect(await index.get(MINE, [])).toEqual([]);
  });

  it('puts more terms and rarer terms first, and counts past the limit', async () => {
    const { index, put } = await open(create);
    const common = ['c1', 'c2', 'c3'].map((id) => documentOf(id, { terms: ['common', 'common'] }));
    await put(documentOf('rare', { terms: ['rare'] }), documentOf('both', { terms: ['rare', 'common'] }), ...common);
    const matches = await index.byTerms(MINE, ['common', 'absent', 'rare'], 2);
    expect(matches).toEqual({ ids: ['both', 'rare'], frequencies: [4, 0, 2], documents: 5 });
  });

  it('reads the best holders of some terms, and counts each holder once', async () => {
    const { index, put } = await open(create);
    const [rare, both] = [documentOf('rare', { terms: ['rare'] }), documentOf('both', { terms: ['rare', 'common'] })];
    await put(rare, both, documentOf('neither'), ...['c1', 'c2'].map((id) => documentOf(id, { terms: ['common'] })));
    expect(await index.readByTerms(MINE, ['common', 'absent', 'rare'], 2)).toEqual({ found: [both, rare], total: 4 });
    expect(await index.readByTerms(MINE, ['common'], 0)).toEqual({ found: [], total: 3 });
    expect(await index.readByTerms(MINE, [], 5)).toEqual({ found: [], total: 0 });
  });

  it('compares terms exactly, and reads none as syntax', async () => {
    const { put, withTerm } = await open(create);
    const terms = [
      'a',
      'A',
      'á',
      'a*',
      'a b',
      'a_b',
      'a_0020b',
      '"',
      'OR',
      'NEAR(a b)',
      'x:a',
      '-a',
      '東京',
      '😀',
      'a\0',
    ];
    await put(...terms.map((term, n) => documentOf(`d${n}`, { terms: [term] })));
    expect(await Promise.all(terms.map(withTerm))).toEqual(terms.map((_, n) => [`d${n}`]));
  });

  it('takes the most terms allowed', async () => {
    const { index, put } = await open(create);
    const terms = Array.from({ length: MAX_SEARCH_TERMS }, (_, n) => `term${n}`);
    await put(documentOf('a', { terms: terms.slice(-1) }));
    expect((await index.byTerms(MINE, terms, 5)).ids).toEqual(['a']);
  });

  it('hands documents back as they were given', async () => {
    const { index, put } = await open(create);
    const documents = AWKWARD_JSON.map((json, n) => documentOf(`d${n}`, { payload: JSON.parse(json), text: json }));
    await put(...documents);
    for (const document of documents) expect(await index.get(MINE, [document.id, 'absent'])).toEqual([{ document }]);
  });
}

function vectorsContract(create: Factory<SearchIndexFixture>): void {
  it('finds the nearest first, and gives their cosines', async () => {
    const { index, at, put, embed } = await open(create);
    await put(documentOf('far'), documentOf('near'), documentOf('middle', { kind: 'passage' }), documentOf('bare'));
    await embed({ far: 120, near: 10, middle: 60 });
    expect(idsOf(await index.byVector(MINE, at(0), 10))).toEqual(['near', 'middle', 'far']);
    expect(await index.byVector(MINE, at(0), 2)).toEqual([
      { document: documentOf('near'), similarity: expect.closeTo(0.98, 1.4) },
      { document: documentOf('middle', { kind: 'passage' }), similarity: expect.closeTo(0.5, 1.4) },
    ]);
    const found = await index.get(MINE, ['far', 'middle', 'bare'], at(0));
    expect(Object.fromEntries(found.map(({ document, similarity }) => [document.id, similarity]))).toEqual({
      far: expect.closeTo(-0.5, 1.4),
      middle: expect.closeTo(0.5, 1.4),
      bare: undefined,
    });
  });

  it('never mixes models', async () => {
    const { index, at, put, embed, nearest, lacking } = await open(create);
    await put(documentOf('a'), documentOf('b'));
    await embed({ a: 0, b: 10 }, 'old');
    expect(await nearest('old')).toEqual(['a', 'b']);
    await embed({ b: 10 }, 'new');
    expect([await nearest('old'), await nearest('new')]).toEqual([['a'], ['b']]);
    expect([await lacking('old'), await lacking('new')]).toEqual([['b'], ['a']]);
    expect((await index.get(MINE, ['a'], at(0, 'new'))).map(({ similarity }) => similarity)).toEqual([undefined]);
  });

  it('lists what lacks a vector, latest first', async () => {
    const { put, embed, lacking } = await open(create);
    await put(...[2, 4, 1, 3].map((day) => documentOf(`d${day}`, { at: `2026-01-0${day}T00:00:00.000Z` })));
    await embed({ d3: 0 });
    await embed({ d4: 0 }, 'other');
    expect(await lacking('model', 2)).toEqual(['d4', 'd2']);
  });

  it('keeps a vector while the text stays, and refuses one made from other text', async () => {
    const { put, embed, nearest, lacking } = await open(create);
    await put(documentOf('a'));
    await embed({ a: 0, absent: 0 });
    await put(documentOf('a', { version: 2, kind: 'preference', tags: ['new'] }));
    expect([await nearest(), await lacking()]).toEqual([['a'], []]);
    await put(documentOf('a', { version: 3, text: 'changed' }));
    await embed({ a: 0 });
    expect([await nearest(), await lacking()]).toEqual([[], ['a']]);
  });
}

function filtersContract(create: Factory<SearchIndexFixture>): void {
  const documents = [
    documentOf('plain'),
    documentOf('tagged', { tags: ['eu', 'Q "1"'], kind: 'pitfall' }),
    documentOf('half', { tags: ['eu', 'q "1"'] }),
    documentOf('shared', { audience: 'shared', kind: 'pitfall' }),
    documentOf('theirs', { audience: 'theirs', tags: ['eu', 'Q "1"'] }),
    documentOf('abroad', { audience: 'abroad', space: 'away' }),
  ];
  const audiences = ['mine', 'shared'];

  it.each<[SearchFilter, string[]]>([
    [{ within: { audiences } }, ['half', 'plain', 'shared', 'tagged']],
    [{ within: { audiences: [] } }, []],
    [{ within: { space: 'home' }, kinds: ['fact'] }, ['half', 'plain', 'theirs']],
    [{ within: { audiences }, kinds: ['pitfall', 'episode'] }, ['shared', 'tagged']],
    [{ within: { audiences }, kinds: [] }, []],
    [{ within: { audiences }, tags: ['eu', 'Q "1"'] }, ['tagged']],
    [{ within: { audiences }, tags: ['word'] }, []],
  ])('applies %j in every search, before the limit', async (filter, expected) => {
    const { index, at, put, embed } = await open(create);
    const ids = documents.map(({ id }) => id);
    await put(...documents);
    await embed(Object.fromEntries(ids.map((id) => [id, expected.includes(id) ? 80 : 0])));
    const limit = Math.max(1, expected.length);
    const matches = await index.byTerms(filter, ['word'], limit);
    expect(matches.ids.toSorted()).toEqual(expected);
    expect(matches).toMatchObject({ frequencies: [expected.length], documents: expected.length });
    expect(idsOf(await index.byVector(filter, at(0), limit)).toSorted()).toEqual(expected);
    const { found, total } = await index.readByTerms(filter, ['word'], limit);
    expect([found.map(({ id }) => id).toSorted(), total]).toEqual([expected, expected.length]);
    expect((await index.get(filter, ids)).map(({ document }) => document.id).toSorted()).toEqual(expected);
  });

  it('takes a document from an audience that it has left', async () => {
    const { index, at, put, embed, nearest, withTerm } = await open(create);
    await put(documentOf('a'), documentOf('b'));
    await embed({ a: 0, b: 10 });
    expect(await nearest()).toEqual(['a', 'b']);
    await put(documentOf('a', { version: 2, audience: 'theirs' }));
    expect([await nearest(), await withTerm('word')]).toEqual([['b'], ['b']]);
    expect(idsOf(await index.byVector({ within: { audiences: ['theirs'] } }, at(0), 5))).toEqual(['a']);
  });
}

function versionsContract(create: Factory<SearchIndexFixture>): void {
  it('keeps the highest version, and of equals the last', async () => {
    const { index, put, remove, withTerm } = await open(create);
    await put(documentOf('a', { version: 2, terms: ['first'] }));
    await put(documentOf('a', { version: 2, terms: ['second'] }));
    await put(documentOf('a', { version: 1, terms: ['stale'] }));
    await remove('a', 1);
    expect(await Promise.all(['first', 'second', 'stale'].map(withTerm))).toEqual([[], ['a'], []]);
    expect((await index.byTerms(MINE, [], 1)).documents).toBe(1);
  });

  it('forgets a removed document everywhere, until a later version comes', async () => {
    const { index, put, remove, embed, nearest, lacking, withTerm } = await open(create);
    await put(documentOf('a'), documentOf('b'));
    await embed({ a: 0, b: 10 });
    await remove('a', 2);
    await put(documentOf('a', { version: 1 }));
    expect([await withTerm('word'), await nearest(), await lacking()]).toEqual([['b'], ['b'], []]);
    expect(await index.get(MINE, ['a'])).toEqual([]);
    await put(documentOf('a', { version: 3 }));
    expect([await withTerm('word'), await lacking()]).toEqual([['a', 'b'], ['a']]);
  });

  it.each([
    [{ ids: ['a', 'absent'] }, ['b', 'c']],
    [{ audience: 'mine' }, ['c']],
    [{ space: 'home' }, []],
  ])('purges %j at once, also what no search has seen yet', async (what, left) => {
    const { index, put, withTerm } = await open(create);
    await index.purge(what);
    const elsewhere = documentOf('d', { audience: 'far', space: 'away' });
    await index.put([
      documentOf('a', { version: 9 }),
      documentOf('b'),
      documentOf('c', { audience: 'theirs' }),
      elsewhere,
    ]);
    await index.purge(what);
    const within = async (space) => (await index.byTerms({ within: { space } }, ['word'], 9)).ids.toSorted();
    expect([await within('home'), await within('away')]).toEqual([left, ['d']]);
    await put(documentOf('a', { terms: ['again'] }));
    expect(await withTerm('again')).toEqual(['a']);
  });

  it('refuses a version that arrives after its own removal', async () => {
    const { put, remove, withTerm } = await open(create);
    await remove('a', 2);
    await put(documentOf('a', { version: 1 }));
    expect(await withTerm('word')).toEqual([]);
  });
}
