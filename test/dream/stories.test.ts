import { expect, test } from 'vitest';
import { assistant, logbook, outcome, shell, sql, user, works } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const refund = (goal, success, tools = ['find_order', 'check_policy', 'refund']) => [
  user(goal),
  ...tools.map((tool) => works(tool, { order: 'A1' })),
  outcome(success),
];

test('a sequence that keeps succeeding becomes a procedure, found by its task', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log(refund('Refund order A1', true)));
  expect(await somni.notes()).toEqual([]);
  await somni.learn(log(refund('Please refund order B2', true)));

  const text =
    'For a task like "Refund order A1", what has worked is `find_order`, then `check_policy`, then `refund`.';
  expect(await somni.notes()).toMatchObject([{ kind: 'procedure', text, status: 'verified', sources: 2 }]);
  expect((await somni.inject('Refund order C3')).context).toContain(text);
});

test('a sequence that fails as often as it succeeds is no procedure', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(...[true, false, true, false].map((success, n) => log(refund(`Refund order A${n}`, success))));
  expect(await somni.notes({ kind: 'procedure' })).toEqual([]);
});

test("the space's procedure names its task only in words that users share", async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(
    log(refund('Refund my order of insulin pens', true), { user: 'u1' }),
    log(refund('Hello, could you refund my order? The lamp broke.', true), { user: 'u2' }),
  );
  expect(await somni.notes()).toMatchObject([
    { visibility: 'space', text: expect.stringMatching(/^For a task like "refund my order", /) },
  ]);
});

test('a shared procedure is not offered for words that also begin other tasks', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(
    log(refund('Refund an order of pens', true, ['find_order', 'escalate']), { user: 'u1' }),
    log(refund('Please refund an order, the lamp', true, ['find_order', 'escalate']), { user: 'u2' }),
    log(refund('Refund my order', true, ['refund']), { user: 'u3' }),
  );
  expect(await somni.notes()).toEqual([]);
});

test('tries at one goal make one episode, which says how it failed and what worked', async () => {
  const somni = testSomni();
  const log = logbook();
  const attempt = (query, answer) =>
    log([
      user('Revenue in May?'),
      works(...sql(query)),
      assistant(answer),
      outcome(answer === '42.10', { expected: '42.10' }),
    ]);
  await somni.learn(attempt('SELECT sum(total) FROM sales', '4210'));
  expect(await somni.notes()).toMatchObject([
    { kind: 'episode', text: 'Failed at "Revenue in May?": the right answer is 42.10, not 4210.' },
  ]);

  await somni.learn(attempt('SELECT sum(total) / 100 FROM sales', '42.10'));
  expect(await somni.notes()).toMatchObject([
    { version: 2, text: expect.stringContaining('what worked was `SELECT sum(total) / 100 FROM sales`') },
  ]);
});

test("an episode keeps the user's verdict, and stays that user's", async () => {
  const somni = testSomni();
  const log = logbook();
  const steps = [user('Draft the memo'), assistant('Done.'), { type: 'feedback', rating: 'bad', text: 'Far too long' }];
  await somni.learn(log(steps, { user: 'u1' }), log(steps, { user: 'u2' }));
  const text = 'Failed at "Draft the memo": the verdict was "Far too long".';
  expect(await somni.notes()).toMatchObject([
    { text, visibility: 'user' },
    { text, visibility: 'user' },
  ]);
});

test('a failure with no lesson, and a success that nobody remarked on, make no episode', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user('Fix the build'), outcome(false)]), log([user('Sort the list'), outcome(true)]));
  expect(await somni.notes()).toEqual([]);
});

test('a call that is quarantined is quoted in no note', async () => {
  const somni = testSomni();
  const log = logbook();
  const release = (goal) =>
    log([user(goal), works(...shell('make build \u{e0041}')), works(...shell('make release')), outcome(true)]);
  await somni.learn(release('Ship version 1'), release('Ship version 2'));

  expect((await somni.session('s1')).events[1]).toMatchObject({ quarantined: 'holds hidden characters' });
  expect(JSON.stringify(await somni.notes({ status: 'all' }))).not.toContain('make build');
});
