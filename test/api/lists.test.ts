import { expect, test } from 'vitest';
import { newSessionHead } from '../../lib/memory/capture/session.js';
import { marksOf } from '../../lib/memory/capture/session-marks.js';
import { pendingPlace } from '../../lib/memory/dream/select.js';
import { linkSources } from '../../lib/memory/notes/sources.js';
import { SETBACK_MS } from '../../lib/memory/sanitize/flood.js';
import { sessionKey } from '../../lib/memory/scope.js';
import { aroundWrites, assistant, call, log, result, user } from '../capture/fixtures.js';
import { logbook, wrongTable } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';
import { storeNote } from './stored-notes.js';

const idsOf = ({ items }) => items.map(({ id }) => id);
const reads = async (somni) => (await somni.get('/v1/audit')).items.filter(({ action }) => action === 'evidence.read');

test('a session lists the notes that came of it, of any status, and the audit records their quotes', async () => {
  const somni = testSomni();
  const taught = { ...logbook()([...wrongTable(), user('I prefer short answers.')]), user: 'ana' };
  const path = `/v1/sessions/${taught.session}/notes`;
  await somni.learn(taught, log([user('I prefer tea.')], { session: 'other', user: 'bo' }));
  const own = idsOf({ items: await somni.notes({ user: 'ana' }) }).sort();
  expect(own.length).toBeGreaterThan(1);
  await somni.ok('DELETE', `/v1/notes/${own[0]}`);

  const audited = (await reads(somni)).length;
  expect(idsOf(await somni.get(path, { user: 'ana' })).sort()).toEqual(own);
  expect(await reads(somni)).toHaveLength(audited + 1);
  const first = await somni.get(path, { user: 'ana', limit: 1 });
  const rest = await somni.get(path, { user: 'ana', cursor: first.next });
  expect([...idsOf(first), ...idsOf(rest)].sort()).toEqual(own);
  expect((await somni.request('GET', path)).status).toBe(404);
  expect((await (await somni.withKey({ role: 'reviewer', user: 'bo' })).request('GET', path)).status).toBe(404);
});

test('a link counts only once its version is committed, also when no quote is left of it', async () => {
  const somni = testSomni();
  await somni.send(log([user('Count the jars.')]));
  const key = sessionKey({ tenant: 'default', space: 'default', session: 's1' });
  for (const [id, version] of Object.entries({ ahead: 2, counted: 1, absent: 1 })) {
    if (id !== 'absent') await storeNote(somni, id, { id });
    await linkSources(somni.memory.table, { tenant: 'default', id, version }, [key]);
  }
  expect(await somni.get('/v1/sessions/s1/notes', { limit: 1 })).toMatchObject({
    items: [{ id: 'counted' }],
    next: null,
  });
});

test('notes are read by id in the order asked, less those that the caller may not see', async () => {
  const somni = testSomni();
  const quote = {
    stance: 'for',
    user: 'kim',
    session: 's',
    event: 'e',
    quote: 'Mine.',
    at: '2026-01-01T00:00:00.000Z',
  };
  const notes = { a: { evidence: [quote] }, b: { status: 'revoked' }, kims: { user: 'kim' }, far: { space: 'far' } };
  for (const [id, fields] of Object.entries(notes)) await storeNote(somni, id, { id, ...fields });
  const asked = ['kims', 'b', 'nothing', 'far', 'a', 'b'].map((id) => ['id', id]);
  expect(idsOf(await somni.get('/v1/notes', [...asked, ['limit', '1']]))).toEqual(['kims', 'b', 'far', 'a']);
  expect(idsOf(await somni.get('/v1/notes', [...asked, ['status', 'revoked']]))).toEqual(['b']);
  const agent = await somni.withKey({ role: 'agent', spaces: ['default'] });
  expect(await agent.get('/v1/notes', asked)).toMatchObject({
    items: [{ id: 'b' }, { id: 'a', evidence: [] }],
    next: null,
  });
  for (const query of ['id=a&q=a', 'id=a&'.repeat(101)])
    expect((await somni.request('GET', `/v1/notes?${query}`)).body).toMatchObject({ status: 400, field: 'id' });
});

test('a space counts the reviews that the caller could list, and the audit records no read', async () => {
  const somni = testSomni();
  await somni.post('/v1/notes', { text: 'Nothing waits here.' });
  const countFor = async (client) => (await client.get('/v1/spaces')).items[0].reviews;
  expect(await countFor(somni)).toBeUndefined();
  await somni.ok('PATCH', '/v1/spaces/default', { mode: 'review' });
  const agent = await somni.withKey({ role: 'agent' });
  for (const name of ['ana', 'bo']) await agent.post('/v1/notes', { text: `Ask ${name} first.`, user: name });
  const anas = await somni.withKey({ role: 'reviewer', user: 'ana' });
  expect([await countFor(somni), await countFor(anas), await countFor(agent)]).toEqual([2, 1, undefined]);
  expect(await reads(somni)).toEqual([]);
});

test('a session shows its tools and marks, before a dream and after it', async () => {
  const somni = testSomni();
  const sessions = {
    plain: [user('List the jars.'), call('ls'), result('jam')],
    failed: [user('List the lids.'), call('ls'), result('denied', { error: true })],
    rated: [user('Count the jars.'), { type: 'feedback', rating: 'good' }],
    denied: [user('Count the lids.'), assistant('Four.'), user("That's wrong.", { important: true })],
  };
  await somni.send(...Object.entries(sessions).map(([session, events]) => log(events, { session })));
  for (const _ of ['waiting', 'dreamed']) {
    const { items } = await somni.get('/v1/sessions');
    expect(Object.fromEntries(items.map(({ session, tools, marks }) => [session, [tools, marks]]))).toEqual({
      plain: [['shell'], []],
      failed: [['shell'], ['failure_or_rule']],
      rated: [[], ['feedback']],
      denied: [[], ['important', 'correction']],
    });
    await somni.dream();
  }
});

test.each([0, 1, 2])('a session that a flood set back %i times keeps its mark', (setbacks) => {
  const head = newSessionHead({ tenant: 'default', space: 'default', session: 's1' }, 'key', '');
  const marks = (event) =>
    marksOf({ ...head, pending: pendingPlace(head, [event], Date.now(), setbacks * SETBACK_MS) });
  expect([marks(user('Count.', { important: true })), marks(user('Count.'))]).toEqual([['important'], []]);
});

test('a dream shows its progress as it reads', async () => {
  const seen = [];
  let watch = async () => undefined;
  const adapt = (ports) => aroundWrites(ports, (write) => write().finally(watch));
  const somni = testSomni({ adapt });
  const total = 30;
  await somni.send(...Array.from({ length: total }, (_, n) => log([user(`Count jar ${n}.`)], { session: `s${n}` })));

  const { id } = await somni.post('/v1/dreams', {});
  watch = async () => void seen.push(await somni.get(`/v1/dreams/${id}`));
  await somni.finished(id);
  watch = async () => undefined;
  const progress = seen.filter(({ state }) => state === 'running').map(({ sessions }) => sessions);
  expect(new Set(progress.map(({ read }) => read)).size).toBeGreaterThan(2);
  expect(new Set(progress.map(({ read, skipped, failed, pending }) => read + skipped + failed + pending))).toEqual(
    new Set([total]),
  );
});
