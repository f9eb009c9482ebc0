import { expect, test } from 'vitest';
import { nodesOf, relationsOf } from '../../lib/memory/notes/graph.js';
import { testSomni } from '../support/test-somni.js';
import { createFixture, textsOf } from './fixture.js';

const SEED = 'Invoices are approved by Marisol.';
const LINKED = 'Marisol is away until spring.';
const TASK = 'Who approves invoices?';

async function withNotes(...notes) {
  const somni = testSomni();
  for (const note of notes) await somni.post('/v1/notes', typeof note === 'string' ? { text: note } : note);
  return async (more = {}) => textsOf(await somni.inject(TASK, more));
}

test('a note is found only through the graph, one hop away and under the direct matches', async () => {
  const linked = 'Marisol is away in Quito.';
  const recall = await withNotes(linked, SEED, 'Quito is high up.', 'Tomas waters the plants.');
  expect(await recall()).toEqual([SEED, linked]);
  expect(await (await withNotes(linked))()).toEqual([]);
});

test('a hub links nothing, and does not hide a rarer link', async () => {
  const ofHub = Array.from({ length: 30 }, (_, n) => `Room ${n} belongs to Initech.`);
  const seed = 'Invoices for Initech are approved by Marisol.';
  expect(await (await withNotes(LINKED, seed, ...ofHub))()).toEqual([seed, LINKED]);
});

test('a hop adds three notes at most', async () => {
  const linked = ['tea', 'chess', 'rowing', 'maps', 'owls'].map((thing) => `Marisol likes ${thing}.`);
  const unrelated = Array.from({ length: 10 }, (_, n) => `Room ${n} is empty.`);
  expect(await (await withNotes(SEED, ...linked, ...unrelated))()).toHaveLength(4);
});

test('a hop stays within the reader, the space and the filter', async () => {
  const recall = await withNotes(
    { text: SEED, tags: ['money'] },
    { text: LINKED, user: 'kim' },
    { text: 'Marisol has a boat.', space: 'harbour' },
  );
  expect(await recall({ user: 'kim' })).toEqual([SEED, LINKED]);
  expect(await recall({ user: 'lee' })).toEqual([SEED]);
  expect(await recall({ user: 'kim', tags: ['money'] })).toEqual([SEED]);
});

test('a note that a lagging index still has leads nowhere', async () => {
  const { note, recall, injectAsIs } = createFixture();
  await note(SEED);
  await note(LINKED);
  expect(await recall(TASK)).toEqual([SEED, LINKED]);
  await note(SEED, { status: 'revoked' });
  expect(textsOf(await injectAsIs(TASK))).toEqual([]);
});

test.each([
  ['Ana is the CFO.', ['ana', 'cfo'], ['Ana', 'is', 'CFO']],
  ['Our region is eu-west-1', ['region', 'eu west 1'], ['region', 'is', 'eu-west-1']],
  ['Ana Silva runs the wiki.', ['ana silva', 'wiki'], ['Ana Silva', 'runs', 'wiki']],
  ['締め切りは Q3 です。', ['締め切り', 'q3'], ['締め切り', 'is', 'Q3']],
  ['Ana is not the CFO.', ['ana', 'cfo'], []],
  ['Deploy `billing` on Fridays with Bob, from order_items.', ['billing', 'bob', 'order items'], []],
  ['The weather is lovely.', [], []],
])('the graph of "%s"', (text, keys, triple) => {
  const note = { kind: 'fact' as const, text, entities: [] };
  expect(nodesOf(note).map(({ key }) => key)).toEqual(keys);
  expect(relationsOf(note).flatMap(({ subject, predicate, object }) => [subject, predicate, object])).toEqual(triple);
});
