import { describe, expect, it } from 'vitest';
import { createApi } from '../../lib/api/app.js';
import { createMemory } from '../../lib/memory/memory.js';
import { notePartition } from '../../lib/memory/notes/note-store.js';
import { MINUTE } from '../../lib/memory/ports/clock.js';
import { sessionKey } from '../../lib/memory/scope.js';
import { stubEmbedder } from '../inject/fixture.js';
import { inLockStep } from '../support/lock-step.js';
import { assistant, logbook, user } from '../support/logs.js';
import { ManualClock } from '../support/manual-clock.js';
import { apiClient, testSomni } from '../support/test-somni.js';

const TASK = 'Who approves invoices?';
const FACT = 'Invoices are approved by Marisol.';

/** The API as Lambda serves it, which has answered one injection for a stored key. `somni` is another process. */
async function warmFunction(rights = {}) {
  const embedder = stubEmbedder();
  const somni = testSomni({ adapt: (ports) => ({ ...ports, embedder }) });
  const fact = await somni.post('/v1/notes', { text: FACT });
  const { id: keyId, key } = await somni.post('/v1/keys', { role: 'agent', ...rights });
  const clock = new ManualClock();
  const { ports, tripsOf } = inLockStep({ ...somni.memory, clock });
  const api = createApi({ memory: createMemory(ports), adminKey: 'admin', rateLimit: 1000, isStorageRemote: true });
  const agent = apiClient(async (path, init) => api.request(path, init), key);
  await agent.inject(TASK);
  const ask = async (body = {}) => {
    const answer = { status: 0, body: undefined };
    const trips = await tripsOf(async () =>
      Object.assign(answer, await agent.request('POST', '/v1/inject', { task: TASK, ...body })),
    );
    return { ...answer, trips };
  };
  return { somni, fact, keyId, clock, agent, ask };
}

describe('an injection on remote storage', () => {
  it.each([1, 300])('takes four round trips among %i notes, with its key, record and counters', async (size) => {
    const { somni, fact, clock, ask } = await warmFunction();
    for (let n = 1; n < size; n++) await somni.post('/v1/notes', { text: `Desk ${n} files its own invoices.` });
    await somni.learn(logbook()([user('Who approves the invoices now?'), assistant('Marisol approves invoices.')]));
    clock.advance(MINUTE);

    const { body, trips } = await ask({ session: 's9' });
    expect(body).toMatchObject({ degraded: false, context: expect.stringContaining(FACT) });
    expect(trips).toHaveLength(4);
    expect(await somni.memory.uses.get('default', body.id)).toMatchObject({ session: 's9' });
    expect(await somni.memory.uses.offerCounts('default', [fact.id])).toEqual([2]);
  });

  it('takes four also when the counters fall due in the middle of it', async () => {
    const { somni, fact, clock, ask } = await warmFunction();
    const { table } = somni.memory;
    const get = table.get.bind(table);
    table.get = (keys) => {
      if (keys.some(({ partition }) => partition === notePartition('default', fact.id))) clock.advance(MINUTE);
      return get(keys);
    };
    expect((await ask()).trips).toHaveLength(4);
    expect((await ask()).trips).toHaveLength(4);
    expect(await somni.memory.uses.offerCounts('default', [fact.id])).toEqual([3]);
  });

  it('takes four with a retraction that the task does not name', async () => {
    const { somni, ask } = await warmFunction();
    const log = logbook();
    await somni.send(log([user('I love porridge for breakfast.')]), log([user('I no longer like porridge.')]));
    const { body, trips } = await ask({ task: 'breakfast' });
    expect(body.context).toContain('I no longer like porridge.');
    expect(trips).toHaveLength(4);
  });

  it('takes a fifth to check a note that the hop adds', async () => {
    const { somni, clock, ask } = await warmFunction();
    await somni.post('/v1/notes', { text: 'Marisol is away until spring.' });
    clock.advance(MINUTE);
    const { body, trips } = await ask();
    expect(body.context).toContain('away until spring');
    expect(trips).toHaveLength(5);
  });

  it('reads the key and the policy first once it has not seen them for five minutes', async () => {
    const { clock, ask } = await warmFunction();
    clock.advance(5 * MINUTE);
    expect((await ask()).trips.slice(0, 2)).toEqual([['table.get'], ['table.get']]);
  });
});

it("an injection that fails has named its session for the platform's log", async () => {
  const { memory } = testSomni();
  const logged = {};
  const table = { ...memory.table, get: () => Promise.reject(new Error('Down.')) };
  const annotate = (fields) => Object.assign(logged, fields);
  const api = createApi({ memory: createMemory({ ...memory, table }), adminKey: 'admin', rateLimit: 1000, annotate });
  const admin = apiClient(async (path, init) => api.request(path, init), 'admin');
  expect((await admin.request('POST', '/v1/inject', { task: TASK, session: 's1' })).status).toBe(500);
  expect(logged).toMatchObject({ session: sessionKey({ tenant: 'default', space: 'default', session: 's1' }) });
});

describe('a change in another process counts for the very next injection', () => {
  it.each([
    ['a good request', {}],
    ['a bad request', { task: '' }],
    ['a new space', { space: 'unseen' }],
  ])('a revoked key is refused for %s, writes nothing, and then starts no search', async (_, request) => {
    const { somni, keyId, clock, ask } = await warmFunction();
    await somni.ok('DELETE', `/v1/keys/${keyId}`);
    clock.advance(MINUTE);
    const { status, body, trips } = await ask(request);
    expect([status, body.code]).toEqual([401, 'unauthorized']);
    expect(trips.flat()).not.toContain('table.transact');
    expect((await ask(request)).trips).toEqual([['table.get']]);
  });

  it('a key loses a space, and gains it again', async () => {
    const { somni, keyId, ask } = await warmFunction({ spaces: ['default'] });
    await somni.ok('PATCH', `/v1/keys/${keyId}`, { spaces: ['other'] });
    expect((await ask()).status).toBe(403);
    await somni.ok('PATCH', `/v1/keys/${keyId}`, { spaces: null });
    expect((await ask()).body.context).toContain(FACT);
  });

  it('a new pattern masks the task, and the injection is counted once', async () => {
    const { somni, clock, ask } = await warmFunction();
    await somni.ok('PATCH', '/v1/spaces/default', { patterns: [{ name: 'order', pattern: 'QX\\d+' }] });
    const { id, text } = await somni.post('/v1/notes', { text: 'QX4417 ships on Friday.' });
    expect(text).toContain('[custom_order:');
    clock.advance(MINUTE);
    expect((await ask({ task: 'QX4417' })).body.context).toContain('ships on Friday');
    expect(await somni.memory.uses.offerCounts('default', [id])).toEqual([1]);
  });
});
