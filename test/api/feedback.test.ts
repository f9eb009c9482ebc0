import { describe, expect, it } from 'vitest';
import { filesHolding } from '../capture/fixtures.js';
import { testSomni } from '../support/test-somni.js';
import { storeNote } from './stored-notes.js';

function withFeedback() {
  const somni = testSomni();
  const say = (helpful, about, client = somni) => client.post('/v1/feedback', { helpful, ...about });
  return {
    somni,
    say,
    read: (id) => somni.get(`/v1/notes/${id}`),
    /** Feedback on a fresh injection. */
    judge: async (helpful, who = {}, more = {}) =>
      say(helpful, { injection: (await somni.inject('jars', who)).id, ...who, ...more }),
  };
}

it('helpful feedback verifies a hypothesis by a version with a reason, once however often it is sent', async () => {
  const { somni, say, read } = withFeedback();
  const id = await storeNote(somni, 'Jars need lids.');
  const about = { injection: (await somni.inject('jars')).id, text: 'Ask ana@example.org.' };
  const receipts = await Promise.all([say(true, about), say(true, about), say(true, about)]);
  const record = { offered: 1, borneOut: 1, contradicted: 0 };
  expect(receipts.flatMap(({ moved }) => moved)).toEqual([
    { note: id, version: 2, was: 'hypothesis', status: 'verified', confidence: 0.75, record },
  ]);
  expect(await say(true, about)).toEqual({
    moved: [],
    unmoved: [{ note: id, reason: expect.stringContaining('already') }],
  });
  expect(await read(id)).toMatchObject({ version: 2, reason: expect.stringMatching(/helpful: Ask \[email:/) });
  expect(filesHolding(somni.folder, 'ana@example.org')).toEqual([]);
  expect((await somni.inject('jars')).context).toContain('[verified fact]');
});

it('harmful feedback disputes a note and silences its warning, and a change of mind brings it back', async () => {
  const { somni, say, read } = withFeedback();
  const id = await storeNote(somni, 'Jars break.', { kind: 'pitfall', trust: 'tool', trigger: { tool: 'ship' } });
  const { id: check } = await somni.post('/v1/check', { tool: 'ship' });
  await say(false, { check });
  expect(await read(id)).toMatchObject({ status: 'disputed', validTo: expect.any(String) });
  expect(await somni.check('ship', {})).toEqual([]);
  expect((await somni.get('/v1/digest')).context).toBe('');

  await say(true, { check });
  const revived = await read(id);
  expect(revived).toMatchObject({ status: 'verified', record: { borneOut: 1, contradicted: 0 } });
  expect(revived.validTo).toBeUndefined();
  expect(await somni.check('ship', {})).toHaveLength(1);
});

it('feedback never moves a note against its own sense', async () => {
  const { somni, say } = withFeedback();
  const disputed = await storeNote(somni, 'Jars are square.', { status: 'disputed', sources: 5, confidence: 0.1 });
  const doubted = await storeNote(somni, 'Jars are blue.', { record: { borneOut: 0, contradicted: 5 } });
  expect((await say(false, { note: disputed })).moved).toMatchObject([{ status: 'disputed', confidence: 0.1 }]);
  expect((await say(true, { note: doubted })).moved).toMatchObject([{ status: 'hypothesis', confidence: 0.5 }]);
});

it.each(['superseded', 'expired', 'revoked', 'quarantined'])('a note that is %s stays so', async (status) => {
  const { somni, say } = withFeedback();
  const note = await storeNote(somni, 'Jars need lids.', { status, trust: 'tool' });
  for (const helpful of [true, false]) expect((await say(helpful, { note })).moved).toMatchObject([{ status }]);
});

it("a reviewer's note loses confidence and stays verified; once reworded, old feedback misses it", async () => {
  const { somni, say, read, judge } = withFeedback();
  const { id } = await somni.post('/v1/notes', { text: 'Jars need lids.' });
  for (let turn = 0; turn < 3; turn++) await judge(false);
  expect(await read(id)).toMatchObject({ status: 'verified', confidence: 0.25, record: { contradicted: 3 } });

  const { id: injection } = await somni.inject('jars');
  await somni.ok('PATCH', `/v1/notes/${id}`, { version: 4, text: 'Jars need corks.' });
  expect((await say(false, { injection })).unmoved).toEqual([
    { note: id, reason: expect.stringContaining('reworded') },
  ]);
});

it('an agent cannot verify its own note by praising it', async () => {
  const { somni, say, read } = withFeedback();
  const agent = await somni.withKey({ role: 'agent' });
  const { id } = await agent.post('/v1/notes', { text: 'Jars need lids.' });
  for (const user of [undefined, 'ana']) expect((await say(true, { note: id, user }, agent)).moved).toEqual([]);
  expect(await read(id)).toMatchObject({ version: 1, status: 'hypothesis' });
  await say(true, { injection: (await agent.inject('jars')).id }, agent);
  expect((await read(id)).status).toBe('verified');
});

it('blame on a whole injection disputes no note, however often, until one is named', async () => {
  const { somni, say, judge } = withFeedback();
  const ids = [];
  for (const text of ['Jars need lids.', 'Jars are glass.', 'Jars hold jam.']) {
    ids.push(await storeNote(somni, text, { trust: 'tool' }));
  }
  const { id: injection } = await somni.inject('jars');
  expect((await say(false, { injection })).moved).toHaveLength(3);
  for (let turn = 0; turn < 3; turn++) await judge(false);
  const doubted = { status: 'hypothesis', confidence: 0.33, record: { contradicted: 1 } };
  expect(await somni.notes()).toMatchObject([doubted, doubted, doubted]);

  expect(await say(false, { injection, notes: [ids[1]] })).toMatchObject({
    moved: [{ note: ids[1], status: 'disputed', record: { contradicted: 1 } }],
  });
  expect(await somni.notes()).toHaveLength(2);
});

describe("on the space's note", () => {
  it('one user has one vote, and it takes two to dispute', async () => {
    const { somni, say, read, judge } = withFeedback();
    const note = await storeNote(somni, 'Jars need lids.', { trust: 'tool' });
    for (let turn = 0; turn < 3; turn++) await judge(true, { user: 'ana' });
    await say(true, { note, user: 'ana' });
    expect((await read(note)).record).toMatchObject({ borneOut: 1, contradicted: 0 });

    for (let turn = 0; turn < 3; turn++) await judge(false, { user: 'ana' }, { text: 'My quince leaked.' });
    expect(await read(note)).toMatchObject({ status: 'hypothesis', record: { borneOut: 0, contradicted: 1 } });
    expect(JSON.stringify(await somni.get(`/v1/notes/${note}/versions`))).not.toMatch(/quince|ana/);
    await judge(false, { user: 'bo' });
    expect((await read(note)).status).toBe('disputed');
  });

  it('one user is enough where minUsers is 1', async () => {
    const { somni, judge } = withFeedback();
    await somni.ok('PATCH', '/v1/spaces/default', { minUsers: 1 });
    await storeNote(somni, 'Jars need lids.', { trust: 'tool' });
    expect((await judge(false, { user: 'ana' })).moved).toMatchObject([{ status: 'disputed' }]);
  });
});

it("a user's own note is theirs to dispute", async () => {
  const { somni, judge } = withFeedback();
  await storeNote(somni, 'My jars are blue.', { user: 'ana' });
  expect((await judge(false, { user: 'ana' })).moved).toMatchObject([{ status: 'hypothesis' }]);
  expect((await judge(false, { user: 'ana' })).moved).toMatchObject([{ status: 'disputed' }]);
});

it("another tenant's, space's or user's id is a 404", async () => {
  const { somni, read } = withFeedback();
  const owner = { space: 'shop', user: 'ana' };
  const note = await storeNote(somni, 'Jars need lids.', owner);
  const { id: injection } = await somni.inject('jars', owner);
  const agent = await somni.withKey({ role: 'agent' });
  const strangers = [
    [await somni.withKey({ role: 'admin', tenant: 'other' }), owner],
    [await somni.withKey({ role: 'admin', spaces: ['other'] }), { user: 'ana' }],
    [await somni.withKey({ role: 'admin', user: 'bo' }), {}],
    [somni, { ...owner, space: 'other' }],
    [somni, { ...owner, user: 'bo' }],
    [agent, { space: 'shop' }],
  ];
  for (const [client, scope] of strangers) {
    for (const about of [{ note }, { injection }]) {
      expect((await client.request('POST', '/v1/feedback', { ...scope, ...about, helpful: false })).status).toBe(404);
    }
  }
  expect((await agent.request('POST', '/v1/feedback', { ...owner, check: injection, helpful: false })).status).toBe(
    404,
  );
  expect((await read(note)).version).toBe(1);
});

it('says what is wrong with a request', async () => {
  const { somni } = withFeedback();
  const note = await storeNote(somni, 'Jars need lids.');
  const { id: injection } = await somni.inject('jars');
  for (const [body, detail] of [
    [{ helpful: true }, 'exactly one'],
    [{ helpful: true, note, injection }, 'exactly one'],
    [{ note }, 'helpful: is required'],
    [{ helpful: true, note, notes: [note] }, 'notes: needs'],
    [{ helpful: true, injection, notes: [note, 'n_0'] }, 'notes[1]: is no note of this injection'],
  ]) {
    expect((await somni.request('POST', '/v1/feedback', body)).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining(detail),
    });
  }
});
