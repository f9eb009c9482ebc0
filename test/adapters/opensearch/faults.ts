import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { OpenSearchIndex } from '../../../lib/adapters/aws/opensearch-index.js';
import type { SearchIndex } from '../../../lib/memory/ports/search-index.js';
import { guarded } from '../../../lib/runtime/aws/guard.js';
import { documentOf, idsOf, MINE } from '../../contracts/search-index.js';
import { axis, type Meddler, openIndex } from './fixture.js';

/** The guard decides whether a fault is worth a retry. */
const asTheCoreHasIt = (index: SearchIndex): SearchIndex => guarded('OpenSearch', index);
const withTerm = async (index: SearchIndex, term = 'word'): Promise<string[]> =>
  (await index.byTerms(MINE, [term], 100)).ids.toSorted();
const lacking = async (index: SearchIndex, limit = 100): Promise<string[]> =>
  (await index.lackingVectors('model', limit)).map(({ id }) => id);
const vectorFor = (id: string, embedding = axis(0)) => ({ id, text: `text of ${id}`, ...embedding });

/** Keeps one item of the next bulk calls from OpenSearch, and reports it as a full queue does, under a 200. */
function rejectingItem(position: number, calls: number): Meddler {
  let left = calls;
  return async ({ path, body }, pass) => {
    if (path !== 'INDEX/_bulk' || left-- <= 0) return pass();
    const lines = body.split('\n').toSpliced(2 * position, 2);
    const items = lines.length > 1 ? (await pass(lines.join('\n'))).body.items : [];
    const rejected = { update: { status: 429, error: { type: 'rejected_execution_exception' } } };
    return { status: 200, body: { errors: true, items: items.toSpliced(position, 0, rejected) } };
  };
}

export function faultTests(url: string): void {
  describe('a bulk call that partly fails', () => bulkTests(url));
  describe('searches that lag', () => lagTests(url));
  describe('a missing or different index', () => schemaTests(url));
  describe('an index that is down', () => outageTests(url));
}

function bulkTests(url: string): void {
  it('sends only the rejected item again', async () => {
    const { index, meddle, settle, sent } = await openIndex(url);
    meddle(rejectingItem(1, 1));
    await index.put(['a', 'b', 'c'].map((id) => documentOf(id)));
    expect(sent.at(-1)?.body.match(/"_id":"\w"/g)).toEqual(['"_id":"b"']);
    await settle();
    expect(await withTerm(index)).toEqual(['a', 'b', 'c']);
  });

  it('keeps the order of two writes to one id when the first is rejected', async () => {
    const { index, meddle, settle } = await openIndex(url);
    meddle(rejectingItem(0, 1));
    await index.put([documentOf('a', { terms: ['first'] }), documentOf('a', { terms: ['second'] })]);
    await settle();
    expect([await withTerm(index, 'first'), await withTerm(index, 'second')]).toEqual([[], ['a']]);
  });

  it('throws when an item is rejected every time, and converges when the call is repeated', async () => {
    const { index, meddle, settle } = await openIndex(url);
    const documents = [documentOf('a'), documentOf('b')];
    meddle(rejectingItem(0, Number.POSITIVE_INFINITY));
    await expect(asTheCoreHasIt(index).put(documents)).rejects.toMatchObject({
      message: expect.stringMatching(/1 of 2 writes.* a: 429 rejected_execution_exception/),
      retryable: true,
    });
    meddle();
    await index.put(documents);
    await settle();
    expect(await withTerm(index)).toEqual(['a', 'b']);
  });

  it('throws for an item that OpenSearch will never take, and stores the rest', async () => {
    const { index } = await openIndex(url);
    await index.put([documentOf('zero'), documentOf('good')]);
    const written = asTheCoreHasIt(index).putVectors([vectorFor('zero', axis(-1)), vectorFor('good')]);
    await expect(written).rejects.toMatchObject({ message: expect.stringContaining(' zero: 400'), retryable: false });
    expect(await lacking(index)).toEqual(['zero']);
  });

  it('throws while the index is blocked, as on a full disk', async () => {
    const { index, direct } = await openIndex(url);
    await index.put([documentOf('a')]);
    await direct('PUT', '/_settings', { 'index.blocks.write': true });
    await expect(index.remove([{ id: 'a', version: 2 }])).rejects.toThrow('cluster_block_exception');
  });

  it('splits a write that is larger than a request may be', async () => {
    const { index, settle } = await openIndex(url);
    await index.put(Array.from({ length: 44 }, (_, n) => documentOf(`d${n}`, { text: 'x'.repeat(250_000) })));
    await settle();
    expect(await withTerm(index)).toHaveLength(44);
  });
}

function lagTests(url: string): void {
  const ids = Array.from({ length: 120 }, (_, n) => `d${n}`);

  async function openUnrefreshed() {
    const fixture = await openIndex(url);
    await fixture.index.ensureIndex();
    await fixture.direct('PUT', '/_settings', { 'index.refresh_interval': -1 });
    fixture.meddle(async ({ path }, pass) => (path.includes('_refresh') ? { status: 403, body: {} } : pass()));
    return fixture;
  }

  it('gives vectors to documents that were only just put, though every refresh is refused', async () => {
    const { index, settle } = await openUnrefreshed();
    await index.put(ids.map((id) => documentOf(id)));
    expect(await withTerm(index)).toEqual([]);
    const embedded: string[] = [];
    for (let batch = await lacking(index, 16); batch.length > 0; batch = await lacking(index, 16)) {
      await index.putVectors(batch.map((id) => vectorFor(id)));
      embedded.push(...batch);
    }
    expect(embedded).toEqual(ids.toReversed());
    await settle();
    expect(await index.byVector(MINE, axis(0), 500)).toHaveLength(ids.length);
  });

  it("knows of another process's vectors and removals before a refresh, however many hits they spoil", async () => {
    const { index, another, settle } = await openUnrefreshed();
    await index.put(ids.map((id) => documentOf(id)));
    await settle();
    await index.putVectors(ids.slice(3).map((id) => vectorFor(id)));
    await index.remove([{ id: 'd2', version: 2 }]);
    expect(await lacking(another(), 1)).toEqual(['d1']);
  });

  it('keeps a vector through a new version that comes before any refresh', async () => {
    const { index, settle } = await openUnrefreshed();
    await index.put([documentOf('a')]);
    await index.putVectors([vectorFor('a')]);
    await index.put([documentOf('a', { version: 2 })]);
    await settle();
    expect(await index.get(MINE, ['a'], axis(0))).toMatchObject([{ document: { version: 2 }, similarity: 1 }]);
  });

  it('refuses a late write after OpenSearch would have forgotten a delete, and keeps only the version', async () => {
    const { index, another, direct, settle } = await openIndex(url);
    await index.put([documentOf('a')]);
    await index.putVectors([vectorFor('a')]);
    await direct('PUT', '/_settings', { 'index.gc_deletes': '0s' });
    await index.remove([{ id: 'a', version: Number.MAX_SAFE_INTEGER }]);
    await direct('POST', '/_forcemerge?max_num_segments=1');
    await another().put([documentOf('a', { version: 2 })]);
    await another().putVectors([vectorFor('a')]);
    await settle();
    expect([await withTerm(index), await lacking(index)]).toEqual([[], []]);
    expect((await direct('GET', '/_doc/a')).body._source).toEqual({ version: Number.MAX_SAFE_INTEGER });
  });

  it('ends on the highest version when writers race, the first of them to create the index', async () => {
    const { index, another, settle } = await openIndex(url);
    const versions = [3, 8, 1, 6, 2, 7, 4, 5];
    await Promise.all(versions.map((version) => another().put([documentOf('a', { version })])));
    await settle();
    expect(await index.get(MINE, ['a'])).toMatchObject([{ document: { version: 8 } }]);
  });
}

function schemaTests(url: string): void {
  it('reads a missing index as empty, and does not create it', async () => {
    const { index, direct, routes } = await openIndex(url);
    expect(await index.byTerms(MINE, ['word'], 5)).toEqual({ ids: [], frequencies: [0], documents: 0 });
    expect([await index.byVector(MINE, axis(0), 5), await index.get(MINE, ['a'], axis(0))]).toEqual([[], []]);
    expect([await lacking(index), await index.checkIndex()]).toEqual([[], false]);
    expect(new Set(routes())).toEqual(new Set(['POST INDEX/_msearch', 'GET INDEX/_mapping']));
    expect((await direct('GET')).status).toBe(404);
  });

  it('creates the index before the first write, and again after it was deleted', async () => {
    const { index, direct } = await openIndex(url);
    await index.put([documentOf('a')]);
    await direct('DELETE');
    expect(await lacking(index)).toEqual([]);
    await index.put([documentOf('b')]);
    expect([await index.checkIndex(), await lacking(index)]).toEqual([true, ['b']]);
  });

  it('names both sizes when the dimension differs, goes on by keyword, and is mended by recreate', async () => {
    const { index: old, another, settle } = await openIndex(url);
    await old.put([documentOf('a')]);
    await old.putVectors([vectorFor('a')]);
    const [index, probe] = [another(16), axis(0, 16)];
    const mismatch = /8 dimensions, but the embedder's have 16.*reindex --recreate/;
    await index.put([documentOf('b')]);
    await settle();
    await expect(index.ensureIndex()).rejects.toThrow(mismatch);
    await expect(index.checkIndex()).rejects.toThrow(mismatch);
    await expect(index.putVectors([vectorFor('b', probe)])).rejects.toThrow(mismatch);
    await expect(index.byVector(MINE, probe, 5)).rejects.toThrow(mismatch);
    expect(await withTerm(index)).toEqual(['a', 'b']);
    expect(await index.get(MINE, ['a'], probe)).toEqual([{ document: documentOf('a') }]);

    await index.recreate();
    await index.put([documentOf('b')]);
    await index.putVectors([vectorFor('b', probe)]);
    await settle();
    expect([await withTerm(index), idsOf(await index.byVector(MINE, probe, 5))]).toEqual([['b'], ['b']]);
  });

  it('does not write to an index that it did not create', async () => {
    const { index, direct } = await openIndex(url);
    await direct('PUT', '/_doc/theirs', { title: 'Not a memory' });
    await expect(index.put([documentOf('a')])).rejects.toThrow("does not have Somni's mapping");
  });

  it('recreates with its own mapping when a write lands between the delete and the create', async () => {
    const { index, direct, meddle } = await openIndex(url);
    meddle(async (_, pass) => {
      meddle();
      const reply = await pass();
      await direct('PUT', '/_doc/stray', { version: 1 });
      return reply;
    });
    await index.recreate();
    expect(await index.checkIndex()).toBe(true);
  });

  it.each(['', '*', 'a,b', '_all', '../a', 'Somni'])('refuses %j as the name of an index', async (indexName) => {
    const { client } = await openIndex(url);
    expect(() => new OpenSearchIndex({ client, indexName, dimensions: 8 })).toThrow('cannot name an index');
  });
}

function outageTests(url: string): void {
  const quoting = { error: { type: 'some_exception', reason: 'at [private]' } };

  it.each<[string, Meddler]>([
    ['cuts connections', async () => undefined],
    ['answers 503', async () => ({ status: 503, body: quoting })],
    ['answers 404 for another reason', async () => ({ status: 404, body: quoting })],
  ])("throws without the user's text while it %s, and works once it is back", async (_, meddler) => {
    const { index, meddle, settle } = await openIndex(url);
    const put = () => index.put([documentOf('a', { text: 'private', terms: ['private'] })]);
    meddle(meddler);
    const errors = await Promise.all(
      [
        put(),
        index.remove([{ id: 'b', version: 1 }]),
        index.putVectors([vectorFor('a')]),
        index.lackingVectors('model', 1),
        index.byTerms(MINE, ['private'], 5),
        index.byVector(MINE, axis(0), 5),
        index.get(MINE, ['a']),
      ].map((call) => call.catch((error: unknown) => error)),
    );
    for (const error of errors) expect(error).toMatchObject({ name: 'OpenSearchError' });
    expect(inspect(errors, { depth: null })).not.toContain('private');
    meddle();
    await put();
    await settle();
    expect(await withTerm(index, 'private')).toEqual(['a']);
  });

  it('throws an error that can be retried when nothing listens', async () => {
    const { index, stopListening } = await openIndex(url);
    stopListening();
    const refused = { message: expect.stringContaining('ECONNREFUSED'), retryable: true };
    await expect(asTheCoreHasIt(index).put([documentOf('a')])).rejects.toMatchObject(refused);
    await expect(asTheCoreHasIt(index).byTerms(MINE, ['word'], 5)).rejects.toMatchObject(refused);
  });

  it('says which right is missing', async () => {
    const { index, meddle } = await openIndex(url);
    meddle(async () => ({ status: 403, body: { Message: 'User is not authorized to perform: es:ESHttpPost' } }));
    await expect(index.get(MINE, ['a'])).rejects.toThrow(/POST .*_msearch: 403 .*es:ESHttpPost/);
  });

  it('fails a search that a shard did not answer, and not the one sent with it', async () => {
    const { index, meddle, settle } = await openIndex(url);
    await index.put([documentOf('a')]);
    await settle();
    meddle(async (_, pass) => {
      const reply = await pass();
      reply.body.responses[0]._shards.total++;
      return reply;
    });
    expect(await Promise.allSettled([index.get(MINE, ['a']), index.get(MINE, ['a'])])).toMatchObject([
      { reason: { message: expect.stringContaining('only a part') } },
      { value: [{ document: { id: 'a' } }] },
    ]);
  });
}
