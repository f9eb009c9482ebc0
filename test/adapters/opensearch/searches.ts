import { BedrockRuntimeClient } from '@aws-sdk/client-bedrock-runtime';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { SqliteIndex } from '../../../lib/adapters/local/sqlite-index.js';
import { createTitanEmbedder } from '../../../lib/adapters/models/titan-embedder.js';
import type { Ports } from '../../../lib/memory/ports/index.js';
import type { SearchFilter } from '../../../lib/memory/ports/search-index.js';
import { cosine } from '../../contracts/embedder.js';
import { documentOf, idsOf, MINE } from '../../contracts/search-index.js';
import { startBedrock } from '../../services/bedrock.js';
import { TITAN_MODEL } from '../../services/bedrock-titan.js';
import { tempDatabase } from '../../support/temp-database.js';
import { testSomni } from '../../support/test-somni.js';
import { axis, openIndex } from './fixture.js';

const sample = <Value>(arbitrary: fc.Arbitrary<Value>, numRuns: number): Value[] =>
  fc.sample(arbitrary, { numRuns, seed: 1, unbiased: true });

export function searchTests(url: string): void {
  it('ranks by terms as the local index does, ties included, whatever others have stored', async () => {
    const { index, settle } = await openIndex(url);
    const local = new SqliteIndex(tempDatabase());
    const word = fc.nat(900).map((n) => `w${Math.floor(Math.sqrt(n))}`);
    const words = fc.uniqueArray(word, { minLength: 1, maxLength: 6 });
    const fields = fc.record({ terms: words, audience: fc.constantFrom('mine', 'theirs') });
    const documents = sample(fields, 600).map((each, n) => documentOf(`d${n}`, each));
    const revised = documents.slice(0, 50).map((document) => ({ ...document, version: 2 }));
    for (const each of [index, local]) await each.put([...documents, ...revised]);
    await settle();
    for (const terms of sample(words, 30)) {
      expect(await index.byTerms(MINE, terms, 40)).toEqual(await local.byTerms(MINE, terms, 40));
    }
  });

  it('sends the reads of one turn as one request, and needs no second', async () => {
    const { index, routes, settle } = await openIndex(url);
    const common = Array.from({ length: 300 }, (_, n) => documentOf(`d${n}`, { terms: ['red', 'green'] }));
    const rare = documentOf('rare', { terms: ['mauve'] });
    await index.put([rare, ...common]);
    await index.putVectors([{ id: 'rare', text: rare.text, ...axis(0) }]);
    await settle();
    const before = routes().length;
    const terms = ['red', 'green', 'mauve'];
    const answers = await Promise.all([
      index.byTerms(MINE, terms, 2),
      index.readByTerms(MINE, terms, 1),
      index.byVector(MINE, axis(0), 1),
      index.get(MINE, ['rare']),
    ]);
    expect(routes().slice(before)).toEqual(['POST INDEX/_msearch']);
    // One rare term outweighs the two common ones of 300 later documents.
    expect(answers).toEqual([
      { ids: ['rare', 'd299'], frequencies: [300, 300, 1], documents: 301 },
      { found: [rare], total: 301 },
      [{ document: rare, similarity: 1 }],
      [{ document: rare }],
    ]);
  });

  it("finds the nearest among more vectors than it searches exactly, and gives any document's cosine", async () => {
    const { index, settle } = await openIndex(url, 32);
    const numbers = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 32, maxLength: 32 });
    const vectors = sample(numbers, 1200).map((values, n) => {
      const vector = Float32Array.from(values, (value) => value / Math.hypot(...values));
      return { id: `d${n}`, text: `text of d${n}`, model: 'model', vector };
    });
    await index.put(vectors.map(({ id }) => documentOf(id)));
    await index.putVectors(vectors);
    await settle();
    const probe = axis(0, 32);
    const cosines = new Map(vectors.map(({ id, vector }) => [id, cosine(vector, probe.vector)]));
    const exact = [...cosines].sort((a, b) => b[1] - a[1]).map(([id]) => id);
    const found = idsOf(await index.byVector(MINE, probe, 64));
    expect(exact.slice(0, 64).filter((id) => found.includes(id)).length).toBeGreaterThanOrEqual(61);
    const farthest = await index.get(MINE, exact.slice(-900), probe);
    expect(farthest).toHaveLength(900);
    for (const { document, similarity } of farthest) expect(similarity).toBeCloseTo(cosines.get(document.id) ?? 2, 4);
  });

  it('tells an opposite vector from none', async () => {
    const { index, settle } = await openIndex(url);
    await index.put([documentOf('a')]);
    await index.putVectors([{ id: 'a', text: 'text of a', model: 'model', vector: axis(0).vector.map((n) => -n) }]);
    await settle();
    expect(await index.get(MINE, ['a'], axis(0))).toMatchObject([{ similarity: -1 }]);
  });

  it("reads no user's text as syntax, in a term, a tag or an audience", async () => {
    const { index, settle } = await openIndex(url);
    const long = 'x'.repeat(40_000);
    const syntax = ['*', '?', '/.*/', 'a OR *:*', '"}},{"match_all":{}}', '\n{}\n', '{{ctx}}', '\\', '__proto__'];
    const texts = [...syntax, '', '#', '\ud800', '\ud801', '\ufffd', long, `${long}y`];
    await index.put(texts.map((text, n) => documentOf(`d${n}`, { text, terms: [text], tags: [text], audience: text })));
    await settle();
    const space = { space: 'home' };
    for (const [n, text] of texts.entries()) {
      const found = async (filter: SearchFilter, terms: string[]) => (await index.byTerms(filter, terms, 50)).ids;
      expect(await found({ within: space }, [text])).toEqual([`d${n}`]);
      expect(await found({ within: space, tags: [text] }, texts)).toEqual([`d${n}`]);
      expect(await found({ within: { audiences: [text] } }, texts)).toEqual([`d${n}`]);
    }
  });

  it('signs as es, and sends only the requests that it lists for IAM', async () => {
    const { index, sent, routes, settle } = await openIndex(url);
    await index.recreate();
    await index.put([documentOf('a'), documentOf('b')]);
    await index.putVectors([{ id: 'a', text: 'text of a', ...axis(0) }]);
    await index.remove([{ id: 'c', version: 1 }]);
    await index.recordFilling({ done: true });
    const writing = routes();
    await settle();
    await index.lackingVectors('model', 5);
    await index.byTerms(MINE, ['word'], 5);
    await index.get(MINE, idsOf(await index.byVector(MINE, axis(0), 5)), axis(0));
    await index.checkIndex();
    expect(await index.filling()).toEqual({ done: true });
    const reading = routes().slice(writing.length);
    expect(new Set(writing)).toEqual(
      new Set(['DELETE INDEX', 'PUT INDEX', 'GET INDEX/_mapping', 'PUT INDEX/_mapping', 'POST INDEX/_bulk']),
    );
    expect(new Set(reading)).toEqual(new Set(['POST INDEX/_msearch', 'POST INDEX/_mget', 'GET INDEX/_mapping']));
    for (const { headers } of sent) expect(headers.authorization).toContain('/eu-west-1/es/aws4_request');
  });

  it('serves an injection in at most four requests, and no revoked note while the index is behind', async () => {
    const { index, direct, sent, settle } = await openIndex(url, 256);
    const bedrock = await startBedrock({ embed: async () => [1] });
    onTestFinished(() => bedrock.stop());
    const client = new BedrockRuntimeClient({ endpoint: bedrock.url });
    const embedder = createTitanEmbedder({ client, modelId: TITAN_MODEL, dimensions: 256 });
    const somni = testSomni({ adapt: (ports: Ports) => ({ ...ports, index, embedder }) });
    const note = await somni.post('/v1/notes', { text: 'Invoices are sent on Fridays.' });
    await somni.local.finishIndexing();
    await direct('PUT', '/_settings', { 'index.refresh_interval': -1 });
    await settle();
    const task = 'Which invoices were sent yesterday?';
    // A cold server may be too slow for the first.
    await expect.poll(() => somni.inject(task), { timeout: 30_000 }).toMatchObject({ degraded: false });
    const before = sent.length;
    expect((await somni.inject(task)).items).toMatchObject([{ id: note.id }]);
    expect(sent.length - before).toBeLessThanOrEqual(4);

    await somni.ok('DELETE', `/v1/notes/${note.id}`);
    expect((await direct('GET', '/_count?q=kind:fact')).body.count).toBe(1);
    expect((await somni.inject(task)).items).toEqual([]);
  });
}
