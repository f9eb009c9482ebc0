import { expect, test } from 'vitest';
import { createFixture, textsOf } from './fixture.js';

const NOTE = 'Exports finish within a minute.';
const against = (quote, more = {}) => ({
  stance: 'against' as const,
  session: 's',
  event: quote,
  quote,
  at: '2026-02-01T00:00:00.000Z',
  ...more,
});

test("a counterexample comes along on the note's line, but only to its own user", async () => {
  const { note, ask } = createFixture();
  const evidence = [against(`Mine took\nan hour. ${'It was slow. '.repeat(20)}`, { user: 'kim' })];
  await note(NOTE, { evidence, record: { borneOut: 5, contradicted: 2 } });
  const lineFor = async (user) => (await ask('exports', { user })).context.split('\n')[2];
  expect(await lineFor('kim')).toMatch(/minute\. Counterexample, 2026-02-01: "Mine took an hour\. .{1,60}…"$/);
  expect(await lineFor('lee')).toBe(`2026-01-05 [unconfirmed fact] ${NOTE} Contradicted 2 times.`);
});

test('a counterexample is left out before it happened, and once the note has come back', async () => {
  const { note, recall } = createFixture();
  const contradicted = { evidence: [against('It took an hour.')] };
  await note(NOTE, contradicted);
  expect(await recall('exports', { asOf: '2026-01-20T00:00:00.000Z' })).toEqual([NOTE]);
  await note(NOTE, { ...contradicted, validFrom: '2026-03-01T00:00:00.000Z' });
  expect(await recall('exports')).toEqual([NOTE]);
});

test("a note's present confidence moves its rank, before the index knows of it", async () => {
  const { note, recall, injectAsIs } = createFixture();
  const [first, second] = ['Exports run at noon.', 'Exports run at dusk.'];
  await note(first, { confidence: 0.7 });
  await note(second, { confidence: 0.5 });
  expect(await recall('exports')).toEqual([first, second]);
  await note(first, { confidence: 0.3 });
  expect(textsOf(await injectAsIs('exports'))).toEqual([second, first]);
  expect(await recall('exports')).toEqual([second, first]);
});
