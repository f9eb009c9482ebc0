import { expect, test } from 'vitest';
import { assistant, fails, logbook, outcome, user, works } from '../support/logs.js';
import { refusalsOf, somniWithModel } from '../support/reasoning.js';

const inducing = (rules) => somniWithModel({ induce: () => rules });
const byModel = async (somni, query = {}) => (await somni.notes(query)).filter(({ model }) => model);

const corrected = (what) => [
  user(`How many active customers ${what}?`),
  assistant('Counting every account gives a large figure.'),
  { type: 'feedback', rating: 'bad', text: `You counted trial accounts as active customers ${what}` },
];
const definition = {
  kind: 'fact',
  text: 'An active customer excludes trial accounts.',
  quotes: ['counted trial accounts as active customers'],
};
const PLACES = ['in Spain', 'last spring', 'on mobile'];

test('a correction in three sessions becomes a definition, which rests on all three', async () => {
  const somni = await inducing({ lessons: [definition] });
  const log = logbook({ user: 'u1' });
  for (const place of PLACES.slice(0, 2)) await somni.learn(log(corrected(place)));
  expect(somni.asked('induce')).toEqual([]);
  await somni.learn(log(corrected(PLACES[2])));

  expect(await byModel(somni)).toMatchObject([{ text: definition.text, user: 'u1', sources: 3, status: 'verified' }]);
  expect((await somni.inject('List the active customers', { user: 'u1' })).context).toContain(definition.text);
  expect((await somni.inject('List the active customers', { user: 'u2' })).context).toBe('');
  expect((await somni.dream()).usage.modelCalls).toBe(0);
});

test("what three users merely say never becomes the space's rule", async () => {
  const somni = await inducing({ lessons: [definition] });
  const log = logbook();
  const report = await somni.learn(...PLACES.map((place, n) => log(corrected(place), { user: `u${n}` })));
  expect(refusalsOf(report)).toEqual(['Fewer than two sessions show it.']);
  expect(await byModel(somni)).toEqual([]);
});

/** No call raises an error. The sessions that skip the policy fail. */
const refund = (order, { checks, success = checks }) => [
  user(`Please refund order ${order}`),
  works('find_order', { order }, `payment pay_${order}`),
  ...(checks ? [works('read_policy', { topic: 'refunds' }, 'Refunds within 30 days.')] : []),
  works('refund', { payment: `pay_${order}` }),
  outcome(success),
];
const preCheck = {
  tool: 'refund',
  first: 'read_policy',
  has: null,
  text: 'A refund without read_policy first goes wrong.',
};
const refunds = (userOf) => {
  const log = logbook();
  return [false, true, false, true].map((checks, n) => log(refund(`A${n}0`, { checks }), { user: userOf(n) }));
};

test('failed sessions beside successful ones give a pre-check, where no call raised an error', async () => {
  const somni = await inducing({ checks: [preCheck] });
  await somni.learn(...refunds((n) => `u${n}`));

  expect(
    somni
      .asked('induce')[0]
      .prompt.match(/which (?:failed|succeeded)/g)
      .sort(),
  ).toEqual(['which failed', 'which failed', 'which succeeded', 'which succeeded']);
  expect(await byModel(somni)).toMatchObject([
    { visibility: 'space', backtest: { failed: 2, succeeded: 0, byOutcome: true } },
  ]);
  expect(await somni.check('refund', {}, { user: 'u9', after: ['find_order'] })).toMatchObject([
    { fix: 'Run `read_policy` first.' },
  ]);
  expect(await somni.check('refund', {}, { user: 'u9', after: ['read_policy'] })).toEqual([]);

  const log = logbook({ user: 'u9' });
  await somni.learn(log(refund('B10', { checks: false }), { hour: 20 }));
  expect(await byModel(somni, { kind: 'pitfall' })).toHaveLength(1);
  await somni.learn(log(refund('B20', { checks: false, success: true }), { hour: 21 }));
  expect(await byModel(somni, { kind: 'pitfall' })).toEqual([]);
});

test("a prompt with several users' sessions holds only what they have in common", async () => {
  const somni = await inducing({});
  await somni.learn(...refunds((n) => `u${n}`));
  const [{ prompt }] = somni.asked('induce');
  expect(prompt).toContain('user: Please refund order …');
  expect(prompt).not.toMatch(/A\d0/);
});

test("one user's habit stays that user's", async () => {
  const somni = await inducing({ checks: [preCheck] });
  await somni.learn(...refunds((n) => (n % 2 ? `u${n}` : 'u0')));
  expect(await byModel(somni)).toMatchObject([{ user: 'u0' }]);
  expect(await somni.check('refund', {}, { user: 'u1', after: [] })).toEqual([]);
});

test.each([
  [{ ...preCheck, text: 'A refund like that of order A00 needs read_policy first.' }, "one user's data"],
  [{ ...preCheck, first: null, has: 'payment' }, 'does not set failures apart'],
  [{ ...preCheck, tool: 'find_order' }, 'does not set failures apart'],
  [{ ...preCheck, first: 'ask_manager' }, 'not well formed'],
])('the pre-check %j is refused', async (check, reason) => {
  const somni = await inducing({ checks: [check] });
  expect(refusalsOf(await somni.learn(...refunds((n) => `u${n}`)))).toEqual([expect.stringContaining(reason)]);
  expect(await byModel(somni)).toEqual([]);
});

test.each([
  [[['find_order', 'read_policy'], ['refund']], '`find_order` and `read_policy` side by side, then `refund`'],
  [[['read_policy'], ['refund']], '`read_policy`, then `refund`'],
])('a procedure names its task and its order: %j', async (steps, order) => {
  const somni = await inducing({
    procedures: [{ task: 'refund an order', steps, fallback: 'Ask for the order again.' }],
  });
  await somni.learn(...refunds((n) => `u${n}`));
  expect(await somni.notes({ kind: 'procedure' })).toMatchObject([
    {
      visibility: 'space',
      text: `For a task like "refund an order", what has worked is ${order}.`,
      procedure: { steps },
    },
  ]);
  expect((await somni.inject('Refund my order', { user: 'u9', kinds: ['procedure'] })).context).toContain(order);
});

test('a path that failed is never offered as a procedure', async () => {
  const somni = await inducing({ procedures: [{ task: 'refund an order', steps: [['find_order'], ['refund']] }] });
  expect(refusalsOf(await somni.learn(...refunds((n) => `u${n}`)))).toEqual(['Sessions that took its steps failed.']);
  expect(await byModel(somni)).toEqual([]);
});

test('a recovery that keeps working is the fallback, and calls that feed each other are not side by side', async () => {
  const fallback = 'If find_order times out, call search_archive.';
  const somni = await inducing({
    procedures: [{ task: 'refund an order', steps: [['refund', 'search_archive']], fallback }],
  });
  const log = logbook();
  const recovered = (order) => [
    user(`Please refund order ${order}`),
    fails('find_order', { order }, 'The request timed out.'),
    works('search_archive', { order }, `payment pay_${order}`),
    works('refund', { payment: `pay_${order}` }),
    outcome(true),
  ];
  await somni.learn(...['A10', 'A20', 'A30'].map((order) => log(recovered(order))));
  expect(await somni.notes({ kind: 'procedure' })).toMatchObject([
    { sources: 3, procedure: { steps: [['search_archive'], ['refund']], fallback } },
  ]);
});

test('a recurring error becomes a pre-check, and is put to the model only once', async () => {
  const somni = await inducing({
    checks: [
      { tool: 'ship', has: 'overnight', first: null, text: 'The carrier rejects overnight in ship; choose ground.' },
    ],
  });
  const log = logbook();
  const rejected = (goal) =>
    log([
      user(goal),
      fails('ship', { speed: 'overnight', goal }, 'The carrier rejected it.'),
      works('ship', { speed: 'ground', goal }),
    ]);
  await somni.learn(...['Send the lamp', 'Post a chair', 'Dispatch those books'].map(rejected));
  expect(await byModel(somni)).toMatchObject([
    { trigger: { tool: 'ship', when: [{ has: 'overnight' }] }, backtest: { failed: 3, succeeded: 0 } },
  ]);

  await somni.learn(...['Deliver my rug', 'Mail two mugs', 'Courier a desk'].map(rejected));
  expect(somni.asked('induce')).toHaveLength(1);
});
