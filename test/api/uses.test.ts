import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { createApi } from '../../lib/api/app.js';
import { offeredIn } from '../../lib/memory/inject/uses.js';
import { createMemory } from '../../lib/memory/memory.js';
import { DAY, isoTime, MINUTE } from '../../lib/memory/ports/clock.js';
import { sessionKey } from '../../lib/memory/scope.js';
import { aroundWrites, filesHolding } from '../capture/fixtures.js';
import { ManualClock } from '../support/manual-clock.js';
import { tempDatabase } from '../support/temp-database.js';
import { apiClient, testSomni } from '../support/test-somni.js';

const RULE = { text: 'Never force-push.', trigger: { tool: 'shell', when: [{ has: '--force' }] } };
const keyOf = (session, user = undefined) => sessionKey({ tenant: 'default', space: 'default', user, session });

/** Another process on the same storage: it has none of what waits in this one. */
const elsewhere = (somni) => createMemory({ ...somni.memory });

/** The API as Lambda serves it, with nothing that runs after an answer. */
function frozenAfterAnswer(ports) {
  const api = createApi({ memory: createMemory(ports), adminKey: 'admin', rateLimit: 1000 });
  return apiClient(async (path, init) => api.request(path, init), 'admin');
}

it("a session's offers are distinct notes, each at its first time, and make no version", async () => {
  const clock = new ManualClock();
  const somni = testSomni({ adapt: (ports) => ({ ...ports, clock }) });
  const fact = await somni.post('/v1/notes', { text: 'Jars need lids.' });
  const rule = await somni.post('/v1/notes', RULE);
  const who = { user: 'ana', session: 's1' };
  const first = isoTime(clock.now());
  const { id } = await somni.inject('Do jars need lids on a zeppelin?', who);
  clock.advance(MINUTE);
  await somni.inject('jars', who);
  await somni.check('shell', 'git push --force', who);
  await somni.inject('jars', { user: 'bo', session: 's1' });

  expect(await offeredIn(somni.memory, keyOf('s1', 'ana'))).toEqual([
    { note: fact.id, at: first },
    { note: rule.id, at: isoTime(clock.now()) },
  ]);
  expect(await somni.memory.uses.get('default', id)).toMatchObject({ ...who, notes: [{ id: fact.id, version: 1 }] });
  const shown = { version: 1, relations: [], record: { offered: 3, borneOut: 0, contradicted: 0 } };
  expect(await somni.get(`/v1/notes/${fact.id}`)).toMatchObject(shown);

  await somni.local.close();
  expect(filesHolding(somni.folder, 'zeppelin')).toEqual([]);
  const reopened = testSomni({ folder: somni.folder });
  expect(await offeredIn(reopened.memory, keyOf('s1', 'ana'))).toHaveLength(2);
  expect(await reopened.notes({ kind: 'fact' })).toMatchObject([shown]);
});

it('a look at the past, and an answer with nothing in it, leave no record', async () => {
  const somni = testSomni();
  await somni.post('/v1/notes', { text: 'Jars need lids.' });
  const past = await somni.inject('jars', { session: 's1', asOf: isoTime(Date.now() + MINUTE) });
  const empty = await somni.inject('zeppelins', { session: 's1' });
  expect(past.items).toHaveLength(1);
  for (const { id } of [past, empty]) expect(await somni.memory.uses.get('default', id)).toBeUndefined();
  expect(await offeredIn(somni.memory, keyOf('s1'))).toEqual([]);
  expect((await somni.notes())[0].record.offered).toBe(0);
});

it('a record expires', async () => {
  const clock = new ManualClock();
  const somni = testSomni({ adapt: (ports) => ({ ...ports, clock }) });
  await somni.post('/v1/notes', { text: 'Jars need lids.' });
  clock.advance(-31 * DAY);
  const { id } = await somni.inject('jars', { session: 's1' });
  await somni.memory.uses.saveRecords();
  expect((await somni.request('POST', '/v1/feedback', { injection: id, helpful: true })).status).toBe(404);
  expect(await offeredIn(somni.memory, keyOf('s1'))).toEqual([]);
});

it('a record is stored before a dream is queued', async () => {
  let seenByDreamer: unknown;
  const somni = testSomni({
    adapt: (ports) => {
      const send = async (ticket) => {
        seenByDreamer = await offeredIn(createMemory(ports), keyOf('s1'));
        await ports.dreamQueue.send(ticket);
      };
      return { ...ports, dreamQueue: { send, receive: (seconds) => ports.dreamQueue.receive(seconds) } };
    },
  });
  const { id } = await somni.post('/v1/notes', { text: 'Jars need lids.' });
  await somni.inject('jars', { session: 's1' });
  await somni.dream();
  expect(seenByDreamer).toMatchObject([{ note: id }]);
});

it('injections go on while another process holds the write lock, and are stored once it lets go', async () => {
  const somni = testSomni();
  const { id } = await somni.post('/v1/notes', { text: 'Jars need lids.' });
  const other = tempDatabase(join(somni.folder, 'somni.db'));
  other.exec('BEGIN IMMEDIATE');
  for (let turn = 0; turn < 3; turn++) {
    expect((await somni.inject('jars', { session: 's1' })).items).toHaveLength(1);
    await sleep(60);
  }
  expect(await offeredIn(elsewhere(somni), keyOf('s1'))).toEqual([]);
  other.exec('COMMIT');
  await expect.poll(() => elsewhere(somni).uses.offerCounts('default', [id]), { timeout: 20_000 }).toEqual([3]);
  expect(await offeredIn(elsewhere(somni), keyOf('s1'))).toHaveLength(1);
  expect(somni.logged).toEqual([]);
});

it("a function that is frozen after its answer has stored the record, and functions' counts add up", async () => {
  const somni = testSomni();
  const { id } = await somni.post('/v1/notes', RULE);
  const [one, two] = [frozenAfterAnswer(somni.memory), frozenAfterAnswer(somni.memory)];
  const { id: check } = await one.post('/v1/check', { tool: 'shell', input: 'git push --force' });
  await two.check('shell', 'git push --force');
  expect(await two.post('/v1/feedback', { check, helpful: true })).toMatchObject({
    moved: [{ note: id, record: { offered: 2, borneOut: 1 } }],
  });
});

it('a table that refuses writes fails no injection, and the record follows with the next', async () => {
  const somni = testSomni();
  await somni.post('/v1/notes', { text: 'Jars need lids.' });
  let isDown = true;
  const lambda = frozenAfterAnswer(
    aroundWrites(somni.memory, (write) => (isDown ? Promise.reject(new Error('Down.')) : write())),
  );
  const { id, items } = await lambda.inject('jars');
  expect(items).toHaveLength(1);
  expect(somni.logged).toMatchObject([{ level: 'warn', cause: 'Down.' }]);
  isDown = false;
  await lambda.inject('jars');
  expect(await somni.memory.uses.get('default', id)).toMatchObject({ id });
});
