import { expect, test } from 'vitest';
import { assistant, logbook, outcome, sql, user, works, wrongTable } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const TASK = 'How many active customers are there?';

/** A session that asks for its context, and then runs a query. */
function sessions(somni, defaults = {}) {
  const log = logbook(defaults);
  return async (query, ending, { task = TASK, ...fields } = {}) => {
    const session = log([user(task), works(...sql(query), '12'), assistant('12'), ending], fields);
    await somni.inject(task, { session: session.session, user: session.user });
    await somni.learn(session);
    return session;
  };
}

async function written(somni, text, more = {}) {
  const { id } = await (await somni.withKey({ role: 'agent' })).post('/v1/notes', { text, ...more });
  return () => somni.get(`/v1/notes/${id}`);
}

test('a later outcome promotes one hypothesis, and disputes another', async () => {
  const somni = testSomni();
  const right = await written(somni, 'Active customers exclude trials.');
  const wrong = await written(somni, 'Active customers have a login_flag.');
  const run = sessions(somni);
  await run('SELECT count(*) FROM customers WHERE login_flag = 1', outcome(false, { expected: '9' }));
  await run("SELECT count(*) FROM customers WHERE plan != 'trial'", outcome(true));

  expect(await right()).toMatchObject({ status: 'verified', record: { offered: 2, borneOut: 1, contradicted: 0 } });
  expect(await wrong()).toMatchObject({
    status: 'disputed',
    record: { offered: 1, borneOut: 0, contradicted: 1 },
    evidence: [{ stance: 'against', session: 's1', quote: '9' }],
  });
  const { context } = await somni.inject(TASK, { kinds: ['fact'] });
  expect(context).toContain('[verified fact] Active customers exclude trials.');
  expect(context).not.toContain('login_flag');
});

test('an outcome says nothing of a note that the agent ignored, or was never offered', async () => {
  const somni = testSomni();
  const note = await written(somni, 'Active customers exclude trials.');
  await sessions(somni)('SELECT count(*) FROM customers', outcome(false));
  await somni.learn(
    logbook()([user(TASK), works(...sql("SELECT 1 WHERE plan != 'trial'")), outcome(true)], { session: 'unasked' }),
  );
  expect(await note()).toMatchObject({ version: 1, record: { offered: 1, borneOut: 0, contradicted: 0 } });
});

test('using a table that a note names is not following the note', async () => {
  const somni = testSomni();
  const note = await written(somni, 'Revenue excludes refunded orders.');
  await sessions(somni)('SELECT sum(amt) FROM orders', outcome(false), { task: 'What was revenue in May?' });
  expect(await note()).toMatchObject({ version: 1, record: { offered: 1 } });
});

test('a revealed answer bears out the note that held it', async () => {
  const somni = testSomni();
  const note = await written(somni, 'There are 4,210 active customers.');
  await sessions(somni)('SELECT 1', outcome(false, { expected: '4,210' }));
  expect(await note()).toMatchObject({ status: 'verified', record: { borneOut: 1 } });
});

test("a session counts once, however often it is dreamed, and a user's word outlasts one failure", async () => {
  const somni = testSomni();
  await somni.learn(logbook()([user('Remember that active customers exclude trials.')], { session: 'told', hour: 0 }));
  const run = sessions(somni);
  const query = "SELECT count(*) FROM customers WHERE plan != 'trial'";
  const first = await run(query, outcome(false));
  await somni.learn({ ...first, events: [...first.events, { id: 'later', ...assistant('Sorry.') }] });
  expect(await somni.notes()).toMatchObject([{ status: 'hypothesis', record: { contradicted: 1 } }]);

  await run(`${query} AND 1`, outcome(false));
  expect(await somni.notes({ status: 'disputed' })).toMatchObject([{ record: { contradicted: 2 } }]);
  expect((await somni.inject('Are trials excluded?')).context).toContain('[outdated] user: Remember that active');
  await somni.learn(
    logbook()([user('Remember that active customers exclude trials.'), user('I mean it.')], {
      session: 'again',
      hour: 9,
    }),
  );
  expect(await somni.notes()).toMatchObject([{ status: 'hypothesis', sources: 2, reason: 'It holds again.' }]);
});

test("one user's failures do not take a note from the space, and two users' do", async () => {
  const somni = testSomni();
  const note = await written(somni, 'Active customers have a login_flag.');
  const run = sessions(somni);
  const states = [];
  for (const [n, owner] of ['u1', 'u1', 'u2'].entries()) {
    await run(`SELECT ${n} FROM customers WHERE login_flag = 1`, outcome(false), { user: owner });
    states.push((await note()).status);
  }
  expect(states).toEqual(['hypothesis', 'hypothesis', 'disputed']);
});

test('a pitfall that was heeded in a session that succeeded is borne out', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log(wrongTable()));
  expect(await somni.check(...sql('SELECT 1 FROM purchase'), { session: 's2' })).toHaveLength(1);
  await somni.learn(log([user('Any sales?'), works(...sql('SELECT 1 FROM purchases')), outcome(true)]));
  expect(await somni.notes()).toMatchObject([{ status: 'verified', sources: 1, record: { offered: 1, borneOut: 1 } }]);
});
