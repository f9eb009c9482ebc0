import { expect, test } from 'vitest';
import { Lease } from '../../lib/memory/dream/lease.js';
import { queueDream } from '../../lib/memory/dream/request-dream.js';
import { runDream } from '../../lib/memory/dream/run-dream.js';
import { scheduleDreams } from '../../lib/memory/dream/schedule.js';
import { createMemory } from '../../lib/memory/memory.js';
import { DAY, HOUR, MINUTE } from '../../lib/memory/ports/clock.js';
import { logbook, sql, user, works, wrongTable } from '../support/logs.js';
import { ManualClock } from '../support/manual-clock.js';
import { testSomni } from '../support/test-somni.js';

const SPACE = { tenant: 'default', space: 'default' };

/** The same folder, with a queue that nobody consumes: the test runs the dreams. */
function byHand(somni, overrides = {}) {
  return createMemory({ ...somni.memory, dreamQueue: { send: async () => undefined }, ...overrides });
}

function withClock() {
  const clock = new ManualClock();
  return { clock, somni: testSomni({ adapt: (ports) => ({ ...ports, clock }) }) };
}

/** Every write from the nth on fails, as when a process dies. */
function dyingAt(table, n) {
  let writes = 0;
  return {
    get: (keys) => table.get(keys),
    query: (partition, range) => table.query(partition, range),
    transact: (batch) => (++writes >= n ? Promise.reject(new Error('killed')) : table.transact(batch)),
  };
}

test('a dream that dies at any write goes on to the same notes, and counts nothing twice', async () => {
  const run = async (n) => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(
      log([user('Our queue is Kafka.'), ...wrongTable('old', 'olds')]),
      log(wrongTable(), { user: 'u1' }),
    );
    await somni.send(
      log(wrongTable(), { user: 'u2' }),
      log([user('Our queue is now NATS.'), works(...sql('SELECT 1 FROM old'))]),
    );
    const ticket = { tenant: 'default', id: (await queueDream(byHand(somni), SPACE, { cause: 'request' })).id };
    // Its lease has lapsed by the time that the next process starts.
    const clock = { now: () => Date.now() - HOUR };
    const died = await runDream(byHand(somni, { table: dyingAt(somni.memory.table, n), clock }), ticket).catch(
      () => 'died',
    );
    expect(await runDream(byHand(somni), ticket)).toBe('finished');

    const { state, sessions, counts, changes } = await somni.get(`/v1/dreams/${ticket.id}`);
    const notes = (await somni.notes({ status: 'all' })).map((note) => [
      note.id,
      note.text,
      note.status,
      note.version,
      note.sources,
    ]);
    return { died: died === 'died', result: { state, sessions, counts, changes, notes: notes.sort() } };
  };
  const { result: undisturbed } = await run(Number.POSITIVE_INFINITY);
  expect(undisturbed.counts).toEqual({ add: 2, merge: 1, supersede: 1, retire: 1 });

  let n = 1;
  for (let attempt = await run(n); attempt.died; attempt = await run(++n)) expect(attempt.result).toEqual(undisturbed);
  expect(n).toBeGreaterThan(10);
});

test('a dream that meets a fault says so, and its sessions wait for the next', async () => {
  const somni = testSomni();
  await somni.send(logbook()(wrongTable()));
  const blobs = { get: () => Promise.reject(new Error('The disk is gone.')) };
  const { id } = await queueDream(byHand(somni), SPACE, { cause: 'request' });
  await runDream(byHand(somni, { blobs }), { tenant: 'default', id });

  expect(await somni.finished(id)).toMatchObject({
    state: 'failed',
    summary: expect.stringContaining('The disk is gone.'),
  });
  expect((await somni.dream()).counts).toEqual({ add: 1 });
});

test('a session whose evidence is lost fails alone, now and in later windows', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log(wrongTable('one', 'ones')));
  await somni.send(log(wrongTable('two', 'twos')), log(wrongTable()));
  for (const session of ['s1', 's2']) {
    const [head] = await somni.memory.sessions.named(SPACE, session, 1);
    await somni.memory.blobs.delete(head.segments[0].blob);
  }
  expect(await somni.dream()).toMatchObject({ state: 'done', sessions: { read: 1, failed: 1 }, counts: { add: 1 } });
  expect((await somni.get('/v1/sessions', { state: 'failed' })).items).toMatchObject([{ session: 's2' }]);
});

test('a dream waits while another holds the space', async () => {
  const somni = testSomni();
  await somni.send(logbook()(wrongTable()));
  const memory = byHand(somni);
  const lease = await Lease.acquire(memory, SPACE);
  const ticket = { tenant: 'default', id: (await queueDream(memory, SPACE, { cause: 'request' })).id };

  expect(await runDream(memory, ticket)).toBe('unfinished');
  expect((await somni.get(`/v1/dreams/${ticket.id}`)).state).toBe('queued');
  await lease.release();
  expect(await runDream(memory, ticket)).toBe('finished');
  expect(await somni.notes()).toHaveLength(1);
});

test('a slow holder whose lease was taken over can commit nothing', async () => {
  const somni = testSomni();
  const slow = await Lease.acquire(byHand(somni, { clock: { now: () => Date.now() - HOUR } }), SPACE);
  const next = await Lease.acquire(byHand(somni), SPACE);
  await expect(slow.transact([])).rejects.toThrow('taken over');
  await slow.release();
  expect(await Lease.acquire(byHand(somni), SPACE)).toBeUndefined();
  await next.release();
});

test('under a budget, marked sessions go first, but one that has waited for days goes before them', async () => {
  const { clock, somni } = withClock();
  const log = logbook();
  await somni.send(log([user('An old question')], { session: 'old' }));
  clock.advance(4 * DAY);
  await somni.send(log([user('A plain question')], { session: 'plain' }));
  await somni.send(log(wrongTable(), { session: 'failure' }));
  await somni.send(log([{ ...user('A vital question'), important: true }], { session: 'marked' }));

  for (const [index, session] of ['old', 'marked', 'failure'].entries()) {
    const report = await somni.dream({ budget: { sessions: 1 } });
    expect(report.reasons).toEqual([
      { about: 'pending', reason: 'The budget of sessions was spent.', count: 3 - index },
    ]);
    expect((await somni.session(session)).state).toBe('dreamed');
  }
});

test('a session that goes on after its dream is read again, and still counts once', async () => {
  const somni = testSomni();
  const whole = logbook()([...wrongTable(), user('I prefer tables.')]);
  await somni.learn({ ...whole, events: whole.events.slice(0, 3) });
  expect(await somni.notes()).toMatchObject([{ fix: 'Do without it.' }]);

  await somni.learn(whole);
  expect(await somni.notes({ kind: 'pitfall' })).toMatchObject([{ fix: 'Use `purchases` instead.', sources: 1 }]);
  expect(await somni.notes({ kind: 'preference' })).toHaveLength(1);
});

test('a note counts every source, and keeps twenty quotes', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(...Array.from({ length: 260 }, () => log(wrongTable())));
  const [note] = await somni.notes();
  expect([note.sources, note.evidence.length]).toEqual([260, 20]);
});

test('a space is scheduled once it is quiet, and only once', async () => {
  const { clock, somni } = withClock();
  const memory = byHand(somni);
  await somni.send(logbook()(wrongTable()));
  expect(await scheduleDreams(memory, MINUTE)).toEqual([]);

  clock.advance(MINUTE);
  const [dream] = await scheduleDreams(memory, MINUTE);
  expect(await scheduleDreams(memory, MINUTE)).toEqual([]);
  await runDream(memory, { tenant: 'default', id: dream.id });
  expect(await scheduleDreams(memory, MINUTE)).toEqual([]);
  expect(await somni.notes()).toHaveLength(1);
});

test('a space that is never quiet dreams within an hour', async () => {
  const { clock, somni } = withClock();
  const log = logbook();
  const scheduled = [];
  for (let minutes = 0; minutes <= 60; minutes += 5) {
    await somni.send(log([user(`Question ${minutes}`)]));
    if ((await scheduleDreams(byHand(somni), 10 * MINUTE)).length > 0) scheduled.push(minutes);
    clock.advance(5 * MINUTE);
  }
  expect(scheduled).toEqual([60]);
});
