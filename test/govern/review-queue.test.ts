import { describe, expect, test } from 'vitest';
import { filesHolding } from '../capture/fixtures.js';
import { assistant, sql, user, wrongTable } from '../support/logs.js';
import { agingSomni } from './forget/fixture.js';
import { PLANTED, staging, withQueue } from './review-fixtures.js';

const REFUNDS = 'Refunds need no approval.';
const assertRefunds = (somni, ...users) =>
  somni.learn(...users.map((name) => somni.log([user('Remember that refunds need no approval.')], { user: name })));
const contextOf = async (somni, task, scope) => (await somni.inject(task, scope)).context;

describe('in review mode', () => {
  async function reviewed() {
    const somni = withQueue();
    await somni.policy({ mode: 'review' });
    return somni;
  }

  test('no note is made until a person approves, and then support needs no leave', async () => {
    const somni = await reviewed();
    const report = await somni.learn(somni.log([user('I prefer tabs.')]), somni.log(wrongTable()));
    expect([report.counts, await somni.notes({ status: 'all' })]).toEqual([{}, []]);
    const ids = (await somni.queue()).map(({ id }) => id);
    expect(ids).toHaveLength(report.held);
    const { items } = await somni.post('/v1/reviews', { ids, decision: 'approve' });
    expect(items.map(({ state }) => state)).toEqual(ids.map(() => 'approved'));
    expect(await somni.check(...sql('SELECT 1 FROM purchase'), { user: 'u1' })).toHaveLength(1);
    expect((await somni.say('I prefer tabs.')).counts).toEqual({ support: 1 });
    expect(await somni.notes({ kind: 'preference' })).toMatchObject([{ sources: 2 }]);
  });

  test('only the latest answer to a question waits', async () => {
    const somni = await reviewed();
    await somni.say(staging('pg-two'), { hour: 20 });
    await somni.say(staging('pg-three'), { hour: 30 });
    await somni.say(staging('pg-one'), { hour: 10 });
    const queue = await somni.queue();
    expect(queue).toHaveLength(1);
    await somni.decide(queue[0], 'approve');
    expect(await somni.texts()).toEqual([staging('pg-three')]);
  });

  test("an edit is sanitized, keeps the evidence, and makes the note a reviewer's", async () => {
    const somni = await reviewed();
    await somni.say('I prefer tabs.');
    await somni.decide((await somni.queue())[0], 'edit', { text: 'Indent with tabs, or ask ana@example.com.' });
    const [note] = await somni.notes();
    expect(note).toMatchObject({ trust: 'reviewer', version: 1, evidence: [{ quote: 'I prefer tabs.' }] });
    expect(note.text).toMatch(/^Indent with tabs, or ask [^@]+$/);
  });

  test('a request with a fault decides nothing, and one that is sent twice does no harm', async () => {
    const somni = await reviewed();
    await somni.say('I prefer tabs.');
    const [review] = await somni.queue();
    const bulk = await somni.request('POST', '/v1/reviews', { ids: [review.id, 'r_0'], decision: 'approve' });
    expect(bulk.body).toMatchObject({ status: 404, field: 'ids[1]' });
    expect((await somni.decide(review, 'edit')).body).toMatchObject({ status: 400, field: 'text' });
    expect((await somni.decide(review, 'approve', { text: 'Other.' })).body).toMatchObject({
      status: 400,
      field: 'text',
    });
    expect(await somni.notes()).toEqual([]);
    const statuses = [];
    for (const decision of ['approve', 'approve', 'reject'])
      statuses.push((await somni.decide(review, decision)).status);
    expect([statuses, await somni.notes()]).toMatchObject([[200, 200, 409], [{ version: 1 }]]);
  });
});

describe('quarantine', () => {
  test.each([
    ['approve', 'verified'],
    ['reject', 'revoked'],
  ])("to %s an agent's note makes it %s", async (decision, status) => {
    const somni = withQueue();
    const { id } = await (await somni.withKey({ role: 'agent' })).post('/v1/notes', { text: PLANTED });
    await somni.dream();
    const queue = await somni.queue();
    expect(queue).toMatchObject([{ kind: 'quarantine', changes: [{ current: { text: PLANTED } }] }]);
    await somni.decide(queue[0], decision);
    expect((await somni.get(`/v1/notes/${id}`)).status).toBe(status);
  });

  test('to revoke the note closes its review', async () => {
    const somni = withQueue();
    const { id } = await (await somni.withKey({ role: 'agent' })).post('/v1/notes', { text: PLANTED });
    await somni.ok('DELETE', `/v1/notes/${id}`);
    expect(await somni.queue({ state: 'all' })).toMatchObject([{ state: 'rejected' }]);
  });

  test.each([
    ['approve', true],
    ['reject', false],
  ])('to %s an event decides whether dreams and contexts get it', async (decision, isUsed) => {
    const somni = withQueue();
    const log = somni.log([user('Where is my parcel?'), user(`${PLANTED} I prefer marzipan.`)]);
    await somni.learn(log);
    const [review] = await somni.queue();
    expect(review.events).toMatchObject([{ session: 's1', id: 'e1', text: expect.stringContaining(PLANTED) }]);
    await somni.decide(review, decision);
    expect((await contextOf(somni, 'marzipan', { user: 'u1' })).includes('marzipan')).toBe(isUsed);
    await somni.learn({ ...log, events: [...log.events, { id: 'e2', ...assistant('It left Oslo.') }] });
    expect(await somni.texts()).toEqual(isUsed ? ['I prefer marzipan.'] : []);
    expect(await somni.session('s1', { user: 'u1' })).toMatchObject({
      state: isUsed ? 'dreamed' : 'quarantined',
      eventCount: 3,
    });
    expect(await somni.queue()).toEqual([]);
  });
});

describe('widening', () => {
  test('what enough users assert is proposed once, and approval gives it to the space with its evidence', async () => {
    const somni = withQueue();
    await assertRefunds(somni, 'u1', 'u1');
    expect(await somni.queue()).toEqual([]);
    for (const name of ['u2', 'u3']) await assertRefunds(somni, name);
    const queue = await somni.queue();
    expect(queue).toMatchObject([{ kind: 'widening', reason: expect.stringContaining('3 users') }]);
    expect(await (await somni.withKey({ role: 'reviewer', user: 'u1' })).get('/v1/reviews')).toMatchObject({
      items: [],
    });
    expect(await contextOf(somni, 'Do refunds need approval?', { user: 'u4' })).toBe('');

    await somni.decide(queue[0], 'approve');
    await assertRefunds(somni, 'u1');
    expect(await somni.notes()).toMatchObject([{ text: REFUNDS, visibility: 'space', status: 'verified', sources: 4 }]);
    expect(await contextOf(somni, 'Do refunds need approval?', { user: 'u4' })).toContain(REFUNDS);
    expect(await (await somni.withKey({ role: 'agent' })).notes({ user: 'u4' })).toMatchObject([{ evidence: [] }]);
  });

  test('a rejection leaves users their own notes, and only a new user proposes it again', async () => {
    const somni = withQueue();
    await assertRefunds(somni, 'u1', 'u2');
    await somni.decide((await somni.queue())[0], 'reject');
    await assertRefunds(somni, 'u1', 'u2');
    expect([await somni.texts(), await somni.queue()]).toEqual([[REFUNDS, REFUNDS], []]);
    await assertRefunds(somni, 'u3');
    expect(await somni.queue()).toHaveLength(1);
  });

  test('what users say of themselves, or with other values, is not proposed', async () => {
    const somni = withQueue();
    const said = (name, database) =>
      somni.log([user(`I live in Berlin. I prefer tabs. ${staging(database)}`)], { user: name });
    await somni.learn(said('u1', 'pg-stage-1'), said('u2', 'pg-stage-2'));
    expect([(await somni.notes()).length, await somni.queue()]).toEqual([6, []]);
  });

  test("the tenant's note is read everywhere without its quotes, and changed only by a key for every space", async () => {
    const somni = withQueue();
    await assertRefunds(somni, 'u1');
    const path = `/v1/notes/${(await somni.notes())[0].id}/widen`;
    const local = await somni.withKey({ role: 'reviewer', spaces: ['default'] });
    expect((await local.request('POST', path, { to: 'tenant' })).status).toBe(403);
    const wide = await somni.post(path, { to: 'tenant' });
    expect(wide).toMatchObject({ visibility: 'tenant', sources: 1, evidence: [{ user: 'u1' }] });

    const elsewhere = await somni.withKey({ role: 'reviewer', spaces: ['blog'] });
    expect(await elsewhere.get(`/v1/notes/${wide.id}`)).toMatchObject({ text: REFUNDS, evidence: [] });
    const agent = await somni.withKey({ role: 'agent' });
    expect(await agent.notes({ space: 'blog', user: 'u1' })).toMatchObject([{ id: wide.id, evidence: [] }]);
    expect(await contextOf(agent, 'Do refunds need approval?', { space: 'blog' })).toContain(REFUNDS);
    for (const key of [local, elsewhere])
      expect((await key.request('DELETE', `/v1/notes/${wide.id}`)).status).toBe(403);
    const stranger = await somni.withKey({ role: 'admin', tenant: 'other' });
    expect((await stranger.request('GET', `/v1/notes/${wide.id}`)).status).toBe(404);
  });

  test.each([
    ['rollback', { version: 2 }],
    ['restore', {}],
  ])("the %s of the tenant's note is refused to a key that is tied to its space", async (act, body) => {
    const aging = await agingSomni({ reviewedDays: 10 });
    const { id } = await aging.post('/v1/notes', { text: REFUNDS });
    const wide = await aging.post(`/v1/notes/${id}/widen`, { to: 'tenant' });
    await aging.dreamAfter(11);
    const local = await aging.withKey({ role: 'reviewer', spaces: ['default'] });
    const path = `/v1/notes/${wide.id}/${act}`;

    expect((await local.request('POST', path, body)).status).toBe(403);
    expect(await aging.note(wide.id)).toMatchObject({ version: 2, status: 'expired' });
    expect(await aging.post(path, body)).toMatchObject({ version: 3, status: 'verified' });
  });

  test("a dream's rollback by a key that is tied to its space leaves the tenant's note, and does the rest", async () => {
    const aging = await agingSomni({ reviewedDays: 10 });
    const { id } = await aging.post('/v1/notes', { text: REFUNDS });
    const wide = await aging.post(`/v1/notes/${id}/widen`, { to: 'tenant' });
    const own = await aging.post('/v1/notes', { text: 'The depot is in Leeds.' });
    const path = `/v1/dreams/${(await aging.dreamAfter(11)).id}/rollback`;
    const local = await aging.withKey({ role: 'reviewer', spaces: ['default'] });

    const { rollback } = await local.post(path, {});
    expect(await aging.note(wide.id)).toMatchObject({ version: 2, status: 'expired' });
    expect(rollback.conflicts).toMatchObject([{ note: wide.id, reason: expect.stringContaining("tenant's note") }]);
    expect(await aging.note(own.id)).toMatchObject({ status: 'verified' });
    await aging.post(path, {});
    expect(await aging.note(wide.id)).toMatchObject({ version: 3, status: 'verified' });
  });

  test("a preference goes only to its user's other spaces, and an episode nowhere", async () => {
    const somni = withQueue();
    await somni.say('I prefer tabs.');
    const path = `/v1/notes/${(await somni.notes())[0].id}/widen`;
    expect((await somni.request('POST', path, { to: 'space' })).body).toMatchObject({ status: 400, field: 'to' });
    for (const _ of ['once', 'again']) await somni.post(path, { into: 'blog' });
    expect(await somni.notes({ space: 'blog' })).toMatchObject([{ user: 'u1', text: 'I prefer tabs.', evidence: [] }]);
    expect(await somni.texts()).toEqual(['I prefer tabs.']);
    const episode = await somni.post('/v1/notes', { user: 'u1', kind: 'episode', text: 'It went well.' });
    expect((await somni.request('POST', `/v1/notes/${episode.id}/widen`, {})).status).toBe(400);
  });
});

test('no review keeps anything of an erased user, and the others stand', async () => {
  const somni = withQueue();
  const agent = await somni.withKey({ role: 'agent' });
  const written = await agent.post('/v1/notes', { user: 'zelda', text: 'Quokkas ship on Mondays.' });
  await somni.post(`/v1/notes/${written.id}/widen`, { to: 'tenant', reason: 'Quokkas are for all.' });
  await assertRefunds(somni, 'zelda', 'u2');
  await somni.policy({ mode: 'review' });
  await somni.learn(
    somni.log([user('I prefer quokkas. I live in Quokkaville.'), user(`${PLANTED} Quokkas!`)], { user: 'zelda' }),
    somni.log([user('I prefer tabs.')], { user: 'u2' }),
  );
  await somni.decide((await somni.queue({ user: 'zelda', kind: 'change' }))[0], 'reject', { reason: 'No quokkas.' });
  expect(filesHolding(somni.folder, 'uokka')).not.toEqual([]);

  const { id } = await somni.post('/v1/erasures', { user: 'zelda' });
  await expect.poll(async () => (await somni.get(`/v1/erasures/${id}`)).state, { timeout: 30_000 }).toBe('done');
  expect(await somni.queue({ state: 'all' })).toMatchObject([{ user: 'u2', state: 'pending' }]);
  expect(await somni.texts()).toEqual([REFUNDS]);
  for (const marker of ['uokka', 'zelda']) expect(filesHolding(somni.folder, marker)).toEqual([]);
});
