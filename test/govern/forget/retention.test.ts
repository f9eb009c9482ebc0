import { expect, onTestFinished, test } from 'vitest';
import { queueDream } from '../../../lib/memory/dream/request-dream.js';
import { runDream } from '../../../lib/memory/dream/run-dream.js';
import { shortTermList } from '../../../lib/memory/govern/forget/writes.js';
import { createMemory } from '../../../lib/memory/memory.js';
import { DAY } from '../../../lib/memory/ports/clock.js';
import { spaceKey } from '../../../lib/memory/scope.js';
import { readPointers } from '../../../lib/memory/storage/pointer-list.js';
import { deleteKeys } from '../../../lib/memory/storage/rows.js';
import { readConfig } from '../../../lib/runtime/config.js';
import { openLocalPorts } from '../../../lib/runtime/local-ports.js';
import { aroundWrites, filesHolding } from '../../capture/fixtures.js';
import { logbook, user, wrongTable } from '../../support/logs.js';
import { ManualClock } from '../../support/manual-clock.js';
import { tempFolder } from '../../support/temp-folder.js';
import { agingSomni, expectQuotesToStand, SPACE } from './fixture.js';

const TABS = 'I prefer tabs over spaces.';
const CHAT = 'Where did the quince parcel go?';
const passages = async (somni, task) => (await somni.inject(task, { kinds: ['passage'] })).items;

test('evidence and its passages go a year after they arrived, unless a live note quotes them', async () => {
  const somni = await agingSomni({ preferenceDays: 500, hypothesisDays: null });
  const log = logbook();
  await somni.learn(log([user(TABS)], { session: 'quoted' }), log([user(CHAT)], { session: 'plain' }));
  await somni.dreamAfter(365);
  expect(await passages(somni, 'quince parcel')).toHaveLength(1);
  expect((await somni.dreamAfter(1)).deleted).toEqual({ notes: 0, sessions: 1 });
  expect((await somni.get('/v1/audit')).items.map(({ action }) => action)).toContain('session.expire');
  expect([await somni.sessions(), await passages(somni, 'quince parcel')]).toEqual([['quoted'], []]);
  await expectQuotesToStand(somni);
  await somni.memory.scrub();
  expect(filesHolding(somni.folder, 'quince')).toEqual([]);

  for (let day = 366; day < 535; day += 5) {
    somni.pass(5);
    await somni.schedule();
  }
  expect(await somni.sessions()).toEqual([]);
  const [{ id }] = await somni.archive();
  expect((await somni.versions(id)).flatMap(({ evidence }) => evidence)).toEqual([]);
  expect(await somni.post(`/v1/notes/${id}/restore`, {})).toMatchObject({ sources: 1, evidence: [] });
});

test('a revived note quotes only what still stands', async () => {
  const somni = await agingSomni({ pitfallDays: 10, episodeDays: 10, evidenceDays: 10 });
  const log = logbook();
  await somni.learn(log(wrongTable()));
  await somni.dreamAfter(11);
  await somni.learn(log(wrongTable(), { hour: 24 * 5000 }));
  expect([await somni.sessions(), await somni.notes({ kind: 'pitfall' })]).toMatchObject([['s2'], [{ sources: 2 }]]);
  await expectQuotesToStand(somni);
});

test("a shared note's history keeps no quote that an erasure could no longer find", async () => {
  const somni = await agingSomni({ evidenceDays: 10, episodeDays: 5, minUsers: 1 });
  const log = logbook();
  await somni.learn(log(wrongTable(), { user: 'early' }));
  somni.pass(9);
  await somni.learn(...Array.from({ length: 20 }, () => log(wrongTable(), { user: 'late' })));
  const [{ id }] = await somni.notes({ kind: 'pitfall' });
  expect(JSON.stringify(await somni.versions(id))).toContain('early');
  await somni.dreamAfter(2);
  expect(JSON.stringify(await somni.versions(id))).not.toContain('early');
  expect(await somni.sessions()).toHaveLength(20);
  await expectQuotesToStand(somni);
});

test('a session that goes on is kept from its last log, and one that no dream has read is kept', async () => {
  const somni = await agingSomni({ evidenceDays: 40 });
  const log = logbook();
  await somni.learn(log([user(CHAT)], { session: 'long' }));
  somni.pass(35);
  await somni.learn(log([{ ...user('And the second parcel?'), id: 'later' }], { session: 'long' }));
  await somni.dreamAfter(6);
  await somni.dreamAfter(34);
  expect(await somni.sessions()).toEqual(['long']);
  await somni.send(log([user('Is it raining?')]), log([user('Is it snowing?')]));
  somni.pass(41);
  await somni.dream({ sessions: 1 });
  expect(await somni.sessions()).toHaveLength(1);
});

test('words that were taken back stay so when their note is deleted', async () => {
  const somni = await agingSomni({ archiveDays: 10 });
  const log = logbook();
  await somni.learn(log([user(TABS)]));
  const [note] = await somni.notes();
  for (const user of ['u1', 'u2']) await somni.post('/v1/feedback', { note: note.id, helpful: false, user });
  expect((await somni.note(note.id)).status).toBe('disputed');
  await somni.dreamAfter(11);
  expect(await somni.notes({ status: 'all' })).toEqual([]);
  expect(await passages(somni, 'tabs or spaces')).toMatchObject([{ standing: 'outdated' }]);
});

test.each(['today', 'an earlier Somni'])('a short-term session stored by %s is recalled for a week', async (by) => {
  const somni = await agingSomni();
  const log = logbook();
  await somni.send(log([user(TABS)], { sensitivity: 'short-term' }), log([user(CHAT)], { sensitivity: 'discard' }));
  const { table } = somni.memory;
  if (by !== 'today') await deleteKeys(table, await readPointers(table, [shortTermList(SPACE)], { limit: 10 }));
  await somni.schedule();
  somni.pass(7);
  await somni.schedule();
  expect([await somni.notes({ status: 'all' }), await passages(somni, 'tabs')]).toMatchObject([[], [{ text: TABS }]]);
  expect(filesHolding(somni.folder, 'quince')).toEqual([]);
  somni.pass(1);
  await somni.schedule();
  expect([await somni.sessions(), await passages(somni, 'tabs')]).toEqual([[], []]);
});

test('a session that becomes short-term late stays only while its earlier note does', async () => {
  const somni = await agingSomni({ preferenceDays: 30 });
  const log = logbook({ session: 'late' });
  await somni.learn(log([user(TABS)]));
  somni.pass(10);
  await somni.learn(log([{ ...user(CHAT), id: 'later' }], { sensitivity: 'short-term' }));
  await somni.dreamAfter(10);
  await expectQuotesToStand(somni);
  await somni.dreamAfter(11);
  expect(await somni.sessions()).toEqual([]);
});

test("old reports and the old versions that dreams made go, and a person's stay", async () => {
  const somni = await agingSomni({ historyDays: 10 });
  const log = logbook();
  const first = await somni.learn(log([user(TABS)]));
  const [{ id }] = await somni.notes();
  await somni.learn(log([user(TABS)]));
  await somni.post('/v1/feedback', { note: id, helpful: true });
  for (let day = 0; day < 30; day++) {
    somni.pass(1);
    await somni.learn(log([user(TABS)]));
  }
  const kept = (await somni.versions(id)).map(({ version }) => version);
  expect(kept).toEqual([...Array.from({ length: 20 }, (_, n) => 33 - n), 3, 1]);
  expect((await somni.get('/v1/dreams')).items).toHaveLength(20);
  expect((await somni.request('GET', `/v1/dreams/${first.id}/changes`)).status).toBe(404);
});

test('a dream that dies at any write forgets the same when it goes on', async () => {
  for (let nth = 1, died = true; died; nth += 3) {
    const somni = await agingSomni({ pitfallDays: 10, episodeDays: 10, evidenceDays: 10, archiveDays: 5, factDays: 2 });
    const log = logbook();
    await somni.jot('The depot closes at six.');
    await somni.learn(log(wrongTable()), log([user(TABS)]), log([user(CHAT)]));
    await somni.dreamAfter(3);
    somni.pass(8);
    let writes = 0;
    const ports = aroundWrites(somni.byHand, (write) =>
      ++writes >= nth ? Promise.reject(new Error('Died.')) : write(),
    );
    const ticket = { ...SPACE, id: (await queueDream(somni.byHand, SPACE, { cause: 'request' })).id };
    await runDream(createMemory({ ...ports, blobs: somni.memory.blobs }), ticket).catch(() => undefined);
    died = writes >= nth;
    // The table keeps the real time, so the dead dream's lease does not lapse by itself.
    await deleteKeys(somni.memory.table, [{ partition: `lease#${spaceKey(SPACE)}`, sort: 'heartbeat' }]);
    await runDream(somni.byHand, ticket);
    await somni.dreamAfter(1);
    const notes = (await somni.notes({ status: 'all' })).map(
      ({ kind, status, evidence }) => `${kind} ${status} ${evidence.length}`,
    );
    const outcome = [notes.sort(), await somni.sessions()];
    expect(outcome, `write ${nth}`).toEqual([['pitfall expired 0', 'preference hypothesis 1'], ['s2']]);
    await somni.local.close();
  }
});

test('the raw log is kept for as long as its setting says', async () => {
  const clock = new ManualClock();
  const ports = openLocalPorts(
    readConfig({ SOMNI_DATA: tempFolder(), SOMNI_EMBEDDER: 'none', SOMNI_RAW_LOG_DAYS: '2' }),
    console,
    clock,
  );
  onTestFinished(ports.close);
  const { rawLog } = ports.ports;
  await rawLog.append([{ id: 'r1', sessionKey: 'k', receivedAt: clock.now(), sealed: 'c2VhbGVk' }]);
  const { batch } = (await rawLog.arrivals.receive(60)).message;
  clock.advance(2 * DAY - 1);
  expect(await rawLog.read(batch)).toHaveLength(1);
  clock.advance(1);
  expect(await rawLog.read(batch)).toEqual([]);
});
