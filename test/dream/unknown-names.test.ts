import { expect, test } from 'vitest';
import { fails, logbook, sql, works } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const guess = (name) => fails(...sql(`SELECT ${name} FROM parcels`), `no such column: ${name}`);
const select = (name) => works(...sql(`SELECT ${name} FROM parcels`), '3');
const describeParcels = works(...sql('DESCRIBE parcels'), 'weight_grams\ncarrier\nshipped_on');
const SESSIONS = [
  [guess('mass'), guess('courier'), describeParcels, select('weight_grams'), select('carrier')],
  [describeParcels, guess('heaviness'), select('weight_grams'), select('carrier')],
];

async function afterGuessing(...more) {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(...[...SESSIONS, ...more].map((steps) => log(steps)));
  const warningsOf = async (query) => (await somni.check(...sql(query))).map(({ text }) => text);
  return { somni, log, warningsOf };
}

const knownNamesIn = (notes) => notes.flatMap(({ trigger }) => trigger?.when?.[0]?.unknown?.known ?? []);

test('a name that has never failed is warned of, with the nearest that exists', async () => {
  const { warningsOf } = await afterGuessing();
  expect(await warningsOf('SELECT shippedAt FROM parcels')).toEqual([
    expect.stringMatching(
      /fails with "no such column".* `shippedAt` is not a known name; the nearest is `shipped_on`\.$/,
    ),
  ]);
  expect(await warningsOf('SELECT zone FROM parcels')).toEqual([
    expect.stringMatching(/ `zone` is not a known name\.$/),
  ]);
});

test.each([
  'SELECT shipped_on FROM parcels',
  "SELECT carrier FROM parcels WHERE carrier = 'select zone'",
  'SELECT zone FROM (SELECT carrier AS zone FROM parcels)',
])('%s draws no warning', async (query) => {
  expect(await (await afterGuessing()).warningsOf(query)).toEqual([]);
});

test('a new name that works joins the known ones, and the note stands', async () => {
  // Six wrong guesses to one right keep the rule precise enough.
  const { somni, log, warningsOf } = await afterGuessing(['height', 'width', 'depth'].map(guess));
  await somni.learn(log([select('insured')]));
  expect(await warningsOf('SELECT insured FROM parcels')).toEqual([]);
  expect(await warningsOf('SELECT zone FROM parcels')).toHaveLength(1);
});

test("one user's own name leaves the rule standing for all, until such names are common", async () => {
  const somni = testSomni();
  const log = logbook();
  const more = ['height', 'width', 'depth'].map(guess);
  await somni.learn(log(SESSIONS[0], { user: 'first' }), log([...SESSIONS[1], ...more], { user: 'second' }));
  const warnings = () => somni.check(...sql('SELECT zone FROM parcels'), { user: 'second' });

  await somni.learn(log([select('my_margin')], { user: 'first' }));
  expect(await warnings()).toHaveLength(1);
  expect(knownNamesIn(await somni.notes())).not.toContain('my_margin');
  await somni.learn(log([select('my_rebate'), select('my_fee')], { user: 'first' }));
  expect(await warnings()).toEqual([]);
});

test("a result's header is known, and its rows are not kept", async () => {
  const rows = works(...sql('SELECT * FROM parcels'), 'weight_grams | carrier | depot\n20 | Speedy | Northgate');
  const { somni } = await afterGuessing([rows]);
  expect(knownNamesIn(await somni.notes())).toEqual(['carrier', 'depot', 'shipped_on', 'weight_grams']);
});

test('where new names mostly work, none is warned of', async () => {
  const { warningsOf } = await afterGuessing(...['alpha', 'beta', 'gamma', 'delta'].map((name) => [select(name)]));
  expect(await warningsOf('SELECT zone FROM parcels')).toEqual([]);
});

test('a name that only one user has seen is in no shared note', async () => {
  const somni = testSomni();
  const log = logbook();
  const listing = works(...sql('DESCRIBE parcels'), 'weight_grams\ncarrier\nsecret_margin');
  await somni.learn({ ...log([...SESSIONS[0], listing]), user: 'first' }, { ...log(SESSIONS[1]), user: 'second' });
  expect(knownNamesIn(await somni.notes())).toEqual(['carrier', 'shipped_on', 'weight_grams']);
});

test('a wrong name is spared where a call defines it', async () => {
  const somni = testSomni();
  await somni.learn(
    logbook()([guess('total'), works(...sql('SELECT sum(cents) AS amount FROM parcels')), select('totals')]),
  );
  expect(await somni.check(...sql('SELECT total FROM parcels'))).toHaveLength(1);
  expect(await somni.check(...sql('SELECT sum(cents) AS total FROM parcels'))).toEqual([]);
});

test('a bracket without its partner is learned from an error that does not say so', async () => {
  const somni = testSomni();
  await somni.learn(
    logbook()([fails(...sql('SELECT max(weight FROM parcels'), 'incomplete input'), select('max(weight)')]),
  );
  expect(await somni.check(...sql('DELETE FROM depots WHERE id IN (1, 2'))).toMatchObject([
    { fix: 'Pair every bracket, and see that no part of the text was cut off.' },
  ]);
  expect(await somni.check(...sql('SELECT max(height) FROM parcels'))).toEqual([]);
  expect(await somni.check(...sql('SELECT \\( FROM parcels'))).toEqual([]);
});

test('a wrong name with a note of its own draws only that one', async () => {
  const { warningsOf } = await afterGuessing([guess('carriers'), select('carrier')]);
  expect(await warningsOf('SELECT carriers FROM parcels')).toEqual([expect.stringContaining('use `carrier` instead')]);
  expect(await warningsOf('SELECT carriers FROM parcels UNION SELECT zone FROM parcels')).toHaveLength(2);
});
