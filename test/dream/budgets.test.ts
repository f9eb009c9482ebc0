import { expect, test } from 'vitest';
import { queueDream } from '../../lib/memory/dream/request-dream.js';
import { runDream } from '../../lib/memory/dream/run-dream.js';
import { scheduleDreams } from '../../lib/memory/dream/schedule.js';
import { createMemory } from '../../lib/memory/memory.js';
import { DAY, HOUR, MINUTE } from '../../lib/memory/ports/clock.js';
import { logbook, user, wrongTable } from '../support/logs.js';
import { ManualClock } from '../support/manual-clock.js';
import { answering, fact, handleOf, saidIn, somniWithModel } from '../support/reasoning.js';
import { testSomni } from '../support/test-somni.js';

const SPACE = { tenant: 'default', space: 'default' };
const echo = (prompt) => ({ notes: saidIn(prompt).map((text) => fact(text, text)) });
const readBy = (somni) => somni.asked('reflect').map(({ prompt }) => saidIn(prompt)[0]);
const byHand = (somni, overrides = {}) =>
  createMemory({ ...somni.memory, dreamQueue: { send: async () => undefined }, ...overrides });

async function withClock(script = {}, options = {}) {
  const clock = new ManualClock();
  return { clock, somni: await somniWithModel(script, { ...options, adapt: (ports) => ({ ...ports, clock }) }) };
}

/** Sends one session for each text, a minute apart. */
async function sendEach(somni, clock, texts, log = logbook()) {
  for (const text of texts) {
    await somni.send(log([typeof text === 'string' ? user(text) : text]));
    clock.advance(MINUTE);
  }
}

/** Covers one call at its largest, and not a second after it. */
const ONE_CALL = { env: { SOMNI_MODEL_WINDOW: '4096' }, tokens: 2300 };

test('under a tight budget of tokens a marked session is served first, and the miners still read all', async () => {
  const { clock, somni } = await withClock({}, ONE_CALL);
  await somni.send(logbook()(wrongTable(), { session: 'failure' }));
  await sendEach(somni, clock, ['A plain question', { ...user('A vital question'), important: true }]);

  const report = await somni.dream({ budget: { tokens: ONE_CALL.tokens } });
  expect(report).toMatchObject({ state: 'done', sessions: { read: 1, pending: 2 }, counts: { add: 1 } });
  expect(readBy(somni)).toEqual(['A vital question']);
  expect(await somni.session('s1')).toMatchObject({ state: 'clean', reason: 'Mined, and waiting for the model.' });

  clock.advance(4 * DAY);
  await somni.send(logbook()([{ ...user('Another vital question'), important: true }], { session: 'late' }));
  await somni.dream();
  expect(readBy(somni).slice(1)).toEqual(['What did we sell today?', 'A plain question', 'Another vital question']);
});

test('a long session is finished over several small budgets, each part read once', async () => {
  const somni = await somniWithModel({}, ONE_CALL);
  const turns = Array.from({ length: 30 }, (_, n) => `Point ${n}. ${'It goes on and on. '.repeat(20)}`.trim());
  await somni.send(logbook()(turns.map(user)));
  let dreams = 1;
  while ((await somni.dream({ budget: { tokens: 4500 } })).sessions.pending > 0 && dreams < 20) dreams++;
  expect(dreams).toBeGreaterThan(1);
  expect(somni.calls.flatMap(({ prompt }) => saidIn(prompt))).toEqual(turns);
});

test.each([
  [{ dailyTokens: ONE_CALL.tokens }, '`dailyTokens`'],
  [{ dailyUsd: ONE_CALL.tokens / 1e6 }, '`dailyUsd`'],
])("the day's cap %j holds across dreams, and lifts the next day", async (policy, named) => {
  const { clock, somni } = await withClock({}, { env: { ...ONE_CALL.env, SOMNI_MODEL_PRICE: '1,1' } });
  await somni.ok('PATCH', '/v1/spaces/default', policy);
  await sendEach(somni, clock, ['First question', 'Second question']);
  await somni.dream();
  expect((await somni.dream()).reasons).toEqual([
    { about: 'pending', reason: expect.stringContaining(named), count: 1 },
  ]);
  expect(somni.calls).toHaveLength(1);

  expect(await scheduleDreams(byHand(somni), MINUTE)).toEqual([]);
  clock.advance(DAY);
  const [{ id }] = await scheduleDreams(byHand(somni), MINUTE);
  await runDream(byHand(somni), { tenant: 'default', id });
  expect(readBy(somni)).toEqual(['First question', 'Second question']);
  clock.advance(HOUR);
  expect(await scheduleDreams(byHand(somni), MINUTE)).toEqual([]);
});

test('no call is begun once the seconds are spent', async () => {
  const { clock, somni } = await withClock({ reflect: () => void clock.advance(6000) });
  await sendEach(
    somni,
    clock,
    ['One', 'Two', 'Three'].map((n) => `Question ${n}`),
  );
  const report = await somni.dream({ budget: { seconds: 10 } });
  expect(report.reasons).toEqual([{ about: 'pending', reason: 'The budget of seconds was spent.', count: 1 }]);
});

test('sessions that the miners dreamed are replayed on request once a model is set, and only once', async () => {
  const plain = testSomni();
  await plain.learn(logbook()([user('Invoices close on Fridays.')]));
  expect(await plain.dream({ replay: true })).toMatchObject({
    state: 'failed',
    summary: expect.stringContaining('needs a model'),
  });

  const somni = await somniWithModel({ reflect: echo }, { folder: plain.folder });
  expect((await somni.dream()).usage.modelCalls).toBe(0);
  expect(await somni.dream({ replay: true })).toMatchObject({ sessions: { read: 1, pending: 0 }, counts: { add: 1 } });
  expect((await somni.dream({ replay: true })).usage.modelCalls).toBe(0);
});

test.each([
  [{ status: 401 }, 1],
  [{ text: 'No.' }, 6],
])("a model that only answers %j stops the dream, and the miners' notes stand", async (answer, calls) => {
  const somni = await somniWithModel(() => answer);
  const log = logbook();
  await somni.send(log(wrongTable()), ...Array.from({ length: 9 }, (_, n) => log([user(`Question number ${n}`)])));
  const report = await somni.dream();

  expect(report).toMatchObject({ state: 'failed', counts: { add: 1 }, sessions: { read: 0 } });
  expect(report.sessions.failed + report.sessions.pending).toBe(10);
  expect(somni.calls).toHaveLength(calls);
  expect((await somni.inject('Sum the purchase table')).context).toContain('`purchases`');
});

test('a session that the model keeps failing on is given up after three dreams, until a replay', async () => {
  const somni = await somniWithModel(() => ({ text: 'No.' }));
  await somni.send(logbook()([user('A hard question')]));
  for (let n = 0; n < 5; n++) await somni.dream();
  expect(somni.calls).toHaveLength(6);
  expect((await somni.session('s1')).reason).toContain('`replay`');
  expect((await somni.dream({ replay: true })).usage.modelCalls).toBe(2);
});

test('a marked session is read again, once, when its note is disputed', async () => {
  const denial = 'Invoices do not close on Fridays in summer.';
  const somni = await somniWithModel({
    reflect: (prompt) =>
      prompt.includes(denial)
        ? { checks: [{ note: handleOf(prompt, 'Fridays'), quote: denial, verdict: 'contradicts' }] }
        : echo(prompt),
  });
  const log = logbook();
  await somni.learn(log([{ ...user('Invoices close on Fridays.'), important: true }]));
  await somni.learn(log([user(denial)]));

  expect(readBy(somni)).toEqual(['Invoices close on Fridays.', denial, 'Invoices close on Fridays.']);
  expect(somni.asked('reflect')[2].prompt).toContain('(disputed fact)');
  expect(await somni.notes({ status: 'all' })).toMatchObject([{ status: 'disputed' }]);
  expect((await somni.dream()).usage.modelCalls).toBe(0);
});

test('a context is served while a dream waits for its model', async () => {
  const { promise: asked, resolve: onAsk } = deferred();
  const { promise: released, resolve: release } = deferred();
  const somni = await somniWithModel(async (call) => {
    onAsk();
    await released;
    return answering({})(call);
  });
  await somni.send(logbook()(wrongTable()));
  const { id } = await somni.post('/v1/dreams', {});
  await asked;
  expect((await somni.inject('What did we sell today?')).context).toContain('What did we sell');
  expect(await somni.check('sql', { query: 'SELECT 1 FROM purchase' })).toHaveLength(1);
  release();
  expect((await somni.finished(id)).state).toBe('done');
});

function deferred() {
  let resolve = (_value = undefined) => undefined;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

test('a model dream that dies at any write goes on to the same notes, and counts no session twice', async () => {
  const run = async (n) => {
    const somni = await somniWithModel({
      reflect: echo,
      compare: () => ({ pairs: [{ pair: 1, verdict: 'same' }] }),
    });
    const log = logbook();
    await somni.send(
      log([{ ...user('Invoices close on Fridays.'), important: true }]),
      log([user('We close the invoices each Friday.')]),
    );
    const ticket = { tenant: 'default', id: (await queueDream(byHand(somni), SPACE, { cause: 'request' })).id };
    let writes = 0;
    const { table } = somni.memory;
    const dying = {
      get: (keys) => table.get(keys),
      query: (partition, range) => table.query(partition, range),
      transact: (batch) => (++writes >= n ? Promise.reject(new Error('killed')) : table.transact(batch)),
    };
    // Its lease has lapsed by the time that the next process starts.
    const clock = { now: () => Date.now() - HOUR };
    const died = await runDream(byHand(somni, { table: dying, clock }), ticket).catch(() => 'died');
    expect(await runDream(byHand(somni), ticket)).toBe('finished');
    const { state, sessions } = await somni.get(`/v1/dreams/${ticket.id}`);
    const notes = (await somni.notes({ status: 'all' })).map(({ text, status, version, sources }) => [
      text,
      status,
      version,
      sources,
    ]);
    return { died: died === 'died', result: { state, sessions, notes: notes.sort() } };
  };
  const { result: undisturbed } = await run(Number.POSITIVE_INFINITY);
  expect(undisturbed.notes).toEqual([
    ['Invoices close on Fridays.', 'verified', 2, 2],
    ['We close the invoices each Friday.', 'superseded', 2, 1],
  ]);
  let n = 1;
  for (let attempt = await run(n); attempt.died; attempt = await run(++n)) expect(attempt.result).toEqual(undisturbed);
  expect(n).toBeGreaterThan(15);
});
