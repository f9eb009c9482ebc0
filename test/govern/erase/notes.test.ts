import { expect, it } from 'vitest';
import { filesHolding } from '../../capture/fixtures.js';
import { fails, logbook, sql, user, works, wrongTable } from '../../support/logs.js';
import { testSomni } from '../../support/test-somni.js';
import { erase, MARKER } from './fixture.js';

const warnings = async (somni, who) =>
  (await somni.check('sql', { query: 'SELECT 1 FROM purchase' }, { user: who })).length;
const texts = async (somni, query = {}) => (await somni.notes(query)).map(({ text }) => text);

it('a shared note that one user is left to support goes back to being theirs at once', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log(wrongTable(), { user: 'bo' }));
  await somni.learn(log(wrongTable(), { user: 'ana' }));
  expect(await warnings(somni, 'cy')).toBe(1);

  await erase(somni, { user: 'ana' });

  expect([await warnings(somni, 'cy'), await warnings(somni, 'bo')]).toEqual([0, 1]);
  await somni.dream();
  expect(await somni.notes()).toMatchObject([{ user: 'bo', sources: 1 }]);
  await somni.learn(log(wrongTable(), { user: 'di' }));
  expect(await somni.notes()).toMatchObject([{ visibility: 'space', sources: 2 }]);
});

it('a user who never had a note of their own gets it from the next dream', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log(wrongTable(), { user: 'bo' }), log(wrongTable(), { user: 'ana' }));

  await erase(somni, { user: 'ana' });
  await somni.dream();

  expect([await warnings(somni, 'cy'), await warnings(somni, 'bo')]).toEqual([0, 1]);
});

it('a proposal that waited for review is made again from the other sessions', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.ok('PATCH', '/v1/spaces/default', { mode: 'review' });
  await somni.learn(...[MARKER, 'bo', 'cy'].map((who) => log(wrongTable(), { user: who })));

  await erase(somni, { user: MARKER });
  await somni.dream();

  const [review, ...others] = (await somni.get('/v1/reviews')).items;
  await somni.post(`/v1/reviews/${review.id}`, { decision: 'approve' });
  expect([others, await somni.notes()]).toMatchObject([[], [{ visibility: 'space', sources: 2 }]]);
  expect(filesHolding(somni.folder, MARKER)).toEqual([]);
});

it("a team's note that is worded from the erased session is learned again from the rest", async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.ok('PATCH', '/v1/spaces/default', { minUsers: 1 });
  const stuck = [
    user('What did we sell?'),
    fails(...sql('SELECT sum(total) FROM purchase'), 'no such table: purchase'),
  ];
  await somni.learn(log(stuck, { user: 'bo' }), log(wrongTable('purchase', `purchase_${MARKER}`), { user: 'ana' }));
  expect((await texts(somni)).join()).toContain(MARKER);

  await erase(somni, { user: 'ana' });
  expect(filesHolding(somni.folder, MARKER)).toEqual([]);

  await somni.dream();
  expect(await warnings(somni, 'cy')).toBe(1);
});

it("a reviewer's wording stays, less the words that only the erased held", async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user(`Ask ${MARKER}.`), ...wrongTable()], { user: 'ana' }), log(wrongTable(), { user: 'bo' }));
  const [{ id }] = await somni.notes({ kind: 'pitfall' });
  await somni.ok('PATCH', `/v1/notes/${id}`, { version: 1, text: `Query purchases, as ${MARKER} learned.` });

  await erase(somni, { user: 'ana' });

  expect(await somni.get(`/v1/notes/${id}`)).toMatchObject({
    text: 'Query purchases, as … learned.',
    status: 'verified',
  });
  expect((await somni.get(`/v1/notes/${id}/versions`)).items).toHaveLength(3);
  expect(filesHolding(somni.folder, MARKER)).toEqual([]);
});

it('what the erased session replaced stands again, and can be replaced again', async () => {
  const somni = testSomni();
  const log = logbook({ user: 'ana' });
  const says = (name) => log([user(`Call me ${name}.`)], { session: name });
  for (const name of ['Annie', 'Nan', 'Anushka']) await somni.learn(says(name));
  const forget = (session) => erase(somni, { user: 'ana', session });

  await forget('Nan');
  expect(await texts(somni)).toEqual([expect.stringContaining('Anushka')]);
  await forget('Anushka');
  expect(await texts(somni)).toEqual([expect.stringContaining('Annie')]);
  await somni.learn(says('Anita'));
  expect(await texts(somni)).toEqual([expect.stringContaining('Anita')]);
});

it('a pitfall that an erased success retired warns again', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log(wrongTable()));
  await somni.learn(
    log([user('Again.'), works(...sql(`SELECT sum(total) FROM purchase -- ${MARKER}`))], { session: 'lucky' }),
  );
  expect(await warnings(somni)).toBe(0);

  await erase(somni, { session: 'lucky' });

  expect(await warnings(somni)).toBe(1);
  expect(filesHolding(somni.folder, MARKER)).toEqual([]);
});

it("a session's feedback is taken back, with its words", async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log(wrongTable()), log([user('Count the sales.')], { session: 'cross' }));
  const { id: check } = await somni.post('/v1/check', {
    tool: 'sql',
    input: { query: 'SELECT 1 FROM purchase' },
    session: 'cross',
  });
  await somni.post('/v1/feedback', { check, helpful: false, text: `Wrong for ${MARKER}.` });
  expect(await warnings(somni)).toBe(0);

  await erase(somni, { session: 'cross' });

  expect(await somni.notes()).toMatchObject([{ status: 'hypothesis', record: { contradicted: 0 } }]);
  expect(filesHolding(somni.folder, MARKER)).toEqual([]);
});

it('the receipt counts a wider note that goes with its origin', async () => {
  const somni = testSomni();
  const { id } = await somni.post('/v1/notes', { user: 'ana', text: 'The depot closes at six.' });
  await somni.post(`/v1/notes/${id}/widen`, {});

  expect((await erase(somni, { user: 'ana' })).counts).toMatchObject({ notesDeleted: 2 });
  expect(await somni.notes({ status: 'all' })).toEqual([]);
});
