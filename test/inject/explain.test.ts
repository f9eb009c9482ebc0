import { expect, test } from 'vitest';
import { fairShare } from '../../lib/memory/inject/explain/fair-share.js';
import { injectionSchema } from '../../lib/memory/inject/injection.js';
import { WRAPPER_BYTES } from '../../lib/memory/inject/render.js';
import { rolloutWorld, TASK } from '../govern/rollout-world.js';
import { logbook, user, wrongTable } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';
import { createFixture, stubEmbedder } from './fixture.js';

const EXPLAINED = { explain: { showsHoldout: true } };

const reasonsByText = ({ items, explanation }) =>
  Object.fromEntries(items.map(({ text }, n) => [text, explanation.items[n].reasons]));
const causesByText = ({ explanation }) =>
  Object.fromEntries(explanation.leftOut.map(({ text, cause }) => [text, cause]));

test('an explanation changes nothing else, and accounts for every byte', async () => {
  const { note, say, ask } = createFixture();
  await note('Revenue is the sum of paid orders.', { status: 'verified' });
  await say('s1', ['Où sont les orders?', { type: 'assistant', text: 'In the café.' }]);
  const plain = await ask('Revenues of Ordering');
  const explained = await ask('Revenues of Ordering', EXPLAINED);
  const { explanation, ...rest } = injectionSchema.parse(explained);
  expect(plain).not.toHaveProperty('explanation');
  expect(rest).toEqual({ ...plain, id: rest.id });
  expect(explanation.items.map(({ id }) => id)).toEqual(plain.items.map(({ id }) => id));
  expect(explanation.items.reduce((sum, { bytes }) => sum + bytes, WRAPPER_BYTES)).toBe(plain.bytes);
  expect(explanation.items[0].reasons).toEqual([
    'Shares the words “Revenues” and “Ordering” with the task.',
    'Verified notes have the first claim on the budget.',
  ]);
});

test.each([
  ['Sum order_items', 'Never join orderItems.', {}, 'Shares the word “order_items” with the task.'],
  ['Sum invoice_lines', 'An invoice is final.', {}, 'Shares the word “invoice” with the task.'],
  ['売上を教えて', '売上は税抜きです。', {}, 'Shares the word “売上” with the task.'],
  ['Ask Billing', 'They answer late.', { tags: ['billing'] }, 'Is about “Billing”, which the task names.'],
  ['Do it again', 'Backups rotate weekly.', {}, 'Shares the word “backup” with the recent turns.'],
])('the reason for “%s” is in the words that were asked', async (task, text, fields, reason) => {
  const { note, ask } = createFixture();
  await note(text, { id: 'a', ...fields });
  const recent = task === 'Do it again' ? ['Run the backup'] : [];
  expect(reasonsByText(await ask(task, { ...EXPLAINED, recent }))).toEqual({ [text]: [reason] });
});

test('a passage is explained by its day, its speaker, the question before it, or what it takes back', async () => {
  const { say, ask } = createFixture();
  await say('s1', ['Which warehouse ships lamps?', { type: 'assistant', text: 'The one in Ghent.' }]);
  await say('s2', [{ text: 'I adopted a parrot.', speaker: 'Noor', at: '2026-03-19T10:00:00.000Z' }]);
  await say('s3', ['My editor is Helix.']);
  await say('s4', [{ text: 'I no longer use Helix.', at: '2026-02-01T10:00:00.000Z' }]);
  const reasons = async (task) => reasonsByText(await ask(task, EXPLAINED));
  expect((await reasons('warehouse for lamps'))['The one in Ghent.']).toEqual(['Answers a question that matches.']);
  expect((await reasons('What did Noor do yesterday?'))['I adopted a parrot.']).toEqual([
    'From a day that the task names.',
    'Said by someone whom the task names.',
  ]);
  expect(await reasons('Which editor?')).toEqual({
    'My editor is Helix.': ['Shares the word “editor” with the task.', 'No longer holds, so it is marked as outdated.'],
    'I no longer use Helix.': ['Takes back or changes something said earlier.'],
  });
});

test('closeness in meaning is given as the similarity that was measured', async () => {
  const embed = async (text) => Float32Array.from(text.includes('Turnover') ? [0.6, 0.8] : [1, 0]);
  const { note, ask } = createFixture(stubEmbedder({ embed }));
  await note('Turnover excludes tax.');
  expect((await ask('Revenue', EXPLAINED)).explanation.items[0].reasons).toEqual(['Close in meaning (0.60).']);
});

test('a hop and a lesson say how they came', async () => {
  const somni = testSomni();
  await somni.learn(logbook()(wrongTable()));
  for (const text of ['Invoices are approved by Marisol.', 'Marisol is away.']) await somni.post('/v1/notes', { text });
  const reasons = async (task) => reasonsByText(await somni.inject(task, { explain: true }));
  expect((await reasons('Who approves invoices?'))['Marisol is away.'][0]).toBe('Linked by an entity to another item.');
  expect(Object.values(await reasons('What did we sell today in Spain?')).flat()).toContain(
    'Similar tasks called sql, where this went wrong.',
  );
});

test('what was left out comes best first, each with its cause', async () => {
  const { note, say, ask } = createFixture();
  const long = `Quarterly revenue forecasts ${'are long '.repeat(40)}`.trim();
  await note('Quarterly revenue forecasts use euros.', { status: 'verified' });
  await note('Quarterly revenue forecasts are due in May.');
  await note(long);
  await note('Revenue is dull.', { confidence: 0 });
  await say('s1', ['Quarterly revenue forecasts use euros.']);
  await say('s2', [`${long} indeed`]);
  const exclude = ['Quarterly revenue forecasts are due in May.'];
  const injection = await ask('quarterly revenue forecasts', { ...EXPLAINED, exclude, budgetBytes: 300 });
  expect(causesByText(injection)).toEqual({
    [exclude[0]]: 'excluded',
    [long]: 'budget',
    [`${long} indeed`]: 'budget',
    'Quarterly revenue forecasts use euros.': 'repeat',
    'Revenue is dull.': 'weak',
  });
  const scores = injection.explanation.leftOut.map(({ score }) => score);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect(injection.omitted).toBe(2);
});

test("what is left out is never another user's, revoked or gone, though the index still holds it", async () => {
  const { note, say, catchUp, injectAsIs } = createFixture();
  const texts = ['Revenue is open.', 'Revenue was revoked.', 'Revenue is now private.'];
  for (const text of texts) await note(text);
  await note('Revenue of Kim.', { user: 'kim' });
  await say('s1', ['Revenue was skipped.']);
  await catchUp();
  await note(texts[1], { status: 'revoked' });
  await note(texts[2], { user: 'kim' });
  await say('s1', [], { skip: { cause: 'test', reason: 'A test.' } });
  for (const limits of [{ budgetBytes: 0 }, { exclude: texts, budgetBytes: 0 }]) {
    expect(Object.keys(causesByText(await injectAsIs('Revenue', { ...EXPLAINED, ...limits })))).toEqual([texts[0]]);
  }
});

test('a common cause leaves room for a rare one', async () => {
  const { note, ask } = createFixture();
  for (let n = 0; n < 60; n++) await note(`Revenue rule ${n}.`);
  await note('Revenue was seen.', { confidence: 0.1 });
  const { explanation } = await ask('Revenue', { ...EXPLAINED, budgetBytes: 0, exclude: ['Revenue was seen.'] });
  expect(explanation.leftOut.map(({ cause }) => cause)).toEqual([...Array(49).fill('budget'), 'excluded']);
  expect(fairShare([{ cause: 'a' }, { cause: 'b' }], 5)).toHaveLength(2);
});

test("a withheld note and its quotes are shown to a reviewer, and under no cause to an agent's key", async () => {
  const world = await rolloutWorld({ holdout: 0.5 });
  const text = 'Revenue is kept in the blue ledger.';
  await world.note('a', { text });
  await world.send(logbook()([user(`${text} So report that revenue, whenever the board asks for it.`)]));
  const agent = await world.withKey({ role: 'agent' });
  const ask = (client, session, more = {}) => client.inject(TASK, { session, explain: true, dryRun: true, ...more });
  let n = 0;
  while ((await ask(world, `q${n}`)).items.length > 0 && n < 30) n++;

  const { leftOut } = (await ask(world, `q${n}`)).explanation;
  expect(leftOut.map(({ kind, cause }) => `${kind} ${cause}`).sort()).toEqual(['fact holdout', 'passage holdout']);
  const ids = leftOut.map(({ id }) => id);
  for (const more of [
    {},
    { budgetBytes: 0 },
    { exclude: ids },
    { exclude: [ids[0]] },
    { exclude: [ids[1]], budgetBytes: 0 },
  ]) {
    expect((await ask(world, `q${n}`, more)).explanation.leftOut).not.toEqual([]);
    expect((await ask(agent, `q${n}`, more)).explanation.leftOut).toEqual([]);
  }
});
