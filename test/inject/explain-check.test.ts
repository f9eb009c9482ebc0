import { expect, test } from 'vitest';
import { triggerWords } from '../../lib/memory/notes/trigger-words.js';
import { rolloutWorld } from '../govern/rollout-world.js';
import { testSomni } from '../support/test-somni.js';

const explain = async (client, input, more = {}) =>
  (await client.post('/v1/check', { tool: 'sql', input, explain: true, ...more })).explanation;

test.each([
  [{}, []],
  [
    { when: [{ field: 'query', has: ['FROM', 'order'], lacks: 'LIMIT' }] },
    ['query has “FROM”, then “order” and lacks “LIMIT”'],
  ],
  [
    { when: [{ runs: ['rm', 'mv'] }, { startsWith: 'sudo' }] },
    ['the input runs “rm” or “mv”', 'the input starts with “sudo”'],
  ],
  [{ when: [{ field: 'n', above: 0, below: 9 }] }, ['n is above 0 and is below 9']],
  [
    {
      when: [
        { field: 'a', equals: null },
        { field: 'b', equals: '0' },
      ],
    },
    ['a is exactly null', 'b is exactly “0”'],
  ],
  [
    {
      when: [
        { field: 'a', missing: true },
        { field: 'b', missing: false },
      ],
    },
    ['a is missing', 'b is present'],
  ],
  [{ when: [{ field: 'x', isAny: [...'abcdefg'] }] }, ['x is “a”, “b”, “c”, “d”, “e” or 2 more']],
  [
    { after: 'login', unlessAfter: { tool: 'shell', when: [{ hasAny: ['test'] }] }, error: 'denied' },
    [
      'a call of login came earlier',
      'no call of shell (where the input has “test”) came earlier',
      'the error has “denied”',
    ],
  ],
])('%j is put into words', (conditions, words) => {
  expect(triggerWords({ tool: 'sql', ...conditions })).toEqual(words);
});

test('a check says which conditions a call met, and which it lacks', async () => {
  const somni = testSomni();
  const add = async (text, trigger, more = {}) =>
    (await somni.post('/v1/notes', { text, trigger: { tool: 'sql', ...trigger }, ...more })).id;
  const from = { field: 'query', has: 'FROM order' };
  const table = await add('Use orders.', { when: [from], error: 'no such table' });
  const begin = await add('Begin first.', { when: [from, { has: 'DELETE' }], unlessAfter: 'begin' });
  const locked = await add('Wait a while.', { error: 'locked' });
  await add("Kim's own.", {}, { user: 'kim' });
  const input = { query: 'SELECT 1 FROM order' };

  expect(await somni.post('/v1/check', { tool: 'sql', input })).not.toHaveProperty('explanation');
  expect(await explain(somni, input)).toEqual({
    warnings: [{ note: table, reasons: ['In this call, query has “FROM order”.'] }],
    leftOut: [
      {
        note: locked,
        text: 'Wait a while.',
        cause: 'unmet',
        reason: 'Applies only after a failure, when the error has “locked”.',
      },
      {
        note: begin,
        text: 'Begin first.',
        cause: 'unmet',
        reason:
          'Applies only when the input has “DELETE”, and no call of begin came earlier. The request does not say which calls came earlier.',
      },
    ],
    pitfalls: 3,
  });
  const failed = await explain(somni, input, { error: 'database is locked', after: [] });
  expect(failed.warnings).toEqual([{ note: locked, reasons: ['In this failure, the error has “locked”.'] }]);
  expect(failed.leftOut.map(({ reason }) => reason).sort()).toEqual([
    'Applies only after a failure, when the error has “no such table”.',
    'Applies only when the input has “DELETE”.',
  ]);
  expect((await explain(somni, 'x', { user: 'kim' })).warnings[0].reasons).toEqual(['Applies to every call of sql.']);
});

test('pitfalls past the limit of a check come before those that are unmet, in a list of twenty', async () => {
  const world = await rolloutWorld({ holdout: 0 });
  for (let n = 0; n < 30; n++)
    await world.note(`p${n}`, { kind: 'pitfall', trigger: { tool: 'sql', when: [{ has: n < 7 ? 'drop' : 'alter' }] } });
  const { warnings, leftOut, pitfalls } = await explain(world, 'drop');
  expect([warnings.length, pitfalls]).toEqual([5, 30]);
  expect(leftOut.map(({ cause }) => cause)).toEqual(['limit', 'limit', ...Array(18).fill('unmet')]);
});

test("a withheld pitfall is shown to a reviewer, and leaves no trace for an agent's key", async () => {
  const world = await rolloutWorld({ holdout: 0.5 });
  await world.note('a', { kind: 'pitfall', trigger: { tool: 'sql', when: [{ has: 'drop' }] } });
  const agent = await world.withKey({ role: 'agent' });
  let n = 0;
  while ((await world.check('sql', 'drop', { session: `q${n}` })).length > 0 && n < 30) n++;
  const session = `q${n}`;
  expect(await explain(world, 'drop', { session })).toMatchObject({ leftOut: [{ cause: 'holdout' }], pitfalls: 1 });
  for (const input of ['drop', 'select'])
    expect(await explain(agent, input, { session })).toEqual({ warnings: [], leftOut: [], pitfalls: 0 });
});
