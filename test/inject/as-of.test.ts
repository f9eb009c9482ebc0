import { expect, test } from 'vitest';
import { noteDocumentId } from '../../lib/memory/inject/documents.js';
import { reindex } from '../../lib/memory/inject/reindex.js';
import { logbook, user } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';
import { createFixture } from './fixture.js';

const at = (hours) => new Date(Date.UTC(2026, 9, 1, 0, 60 * hours)).toISOString();
const lines = ({ items }) => items.map(({ standing, text }) => `${standing}: ${text}`);

async function withOffices(cities, hours) {
  const somni = testSomni();
  const log = logbook();
  for (const hour of hours) await somni.learn(log([user(`Our main office is ${cities[hour - 1]}.`)], { hour }));
  const officesAt = async (hour = undefined) => {
    const { items } = await somni.inject('main office', { asOf: hour && at(hour), kinds: ['fact'] });
    return items.map(({ text }) => text.slice('Our main office is '.length, -1));
  };
  return { somni, officesAt };
}

const ORDERS = [
  [1, 2, 3],
  [1, 3, 2],
  [2, 1, 3],
  [2, 3, 1],
  [3, 1, 2],
  [3, 2, 1],
];
const STORIES = [
  ['Oslo', 'Rome', 'Lima'],
  ['Oslo', 'Rome', 'Oslo'],
];

test.each(STORIES.flatMap((cities) => ORDERS.map((hours) => [cities, hours])))(
  'each value of %j holds in its own time, when they arrive in the order %j',
  async (cities, hours) => {
    const { officesAt } = await withOffices(cities, hours);
    expect(await officesAt(0.5)).toEqual([]);
    for (const [n, city] of cities.entries()) {
      expect([await officesAt(n + 1), await officesAt(n + 1.5)]).toEqual([[city], [city]]);
    }
    expect(await officesAt()).toEqual([cities[2]]);
  },
);

test('passages are those said by then, outdated only if withdrawn by then', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user('I prefer tabs.')]), log([user('I no longer like tabs.')]));
  const passagesAt = async (hour) => lines(await somni.inject('tabs', { asOf: at(hour), kinds: ['passage'] }));
  expect(await passagesAt(0.5)).toEqual([]);
  expect(await passagesAt(1.5)).toEqual(['said: I prefer tabs.']);
  expect(await passagesAt(2)).toEqual(['outdated: I prefer tabs.', 'said: I no longer like tabs.']);
  expect(lines(await somni.inject('tabs', { asOf: at(1.5) }))).toEqual(['unconfirmed: I prefer tabs.']);
});

test('a note that was taken back and said again did not hold in between', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(...['I prefer tabs.', 'I no longer like tabs.', 'I prefer tabs.'].map((text) => log([user(text)])));
  const datesAt = async (hour) =>
    (await somni.inject('tabs', { asOf: at(hour), kinds: ['preference'] })).items.map((item) => item.at);
  expect([await datesAt(1.5), await datesAt(2.5), await datesAt(3.5)]).toEqual([[at(1)], [], [at(3)]]);
});

test('a note that was wrong, held back or merged never held', async () => {
  const { note, recall } = createFixture();
  const validTo = '2026-03-01T00:00:00.000Z';
  for (const status of ['superseded', 'expired', 'revoked', 'quarantined', 'disputed'] as const) {
    await note(`The vault key is ${status}.`, { status, validTo });
  }
  await note('The vault key is merged.', { status: 'superseded', merged: true, validTo });
  const then = await recall('vault key', { asOf: '2026-02-01T00:00:00.000Z' });
  expect(then.sort()).toEqual(['The vault key is expired.', 'The vault key is superseded.']);
  expect(await recall('vault key', { asOf: validTo })).toEqual([]);
});

test('past notes do not crowd out a present one', async () => {
  const { note, recall } = createFixture();
  await note('The vault is somewhere else, with a key.');
  for (let n = 0; n < 100; n++) await note(`Vault key rotation ${n}.`, { status: 'superseded' });
  expect(await recall('vault key rotation')).toEqual(['The vault is somewhere else, with a key.']);
});

test('a reindex brings back the past notes that an index lacks', async () => {
  const { somni, officesAt } = await withOffices(['Oslo', 'Rome'], [1, 2]);
  const [{ id, version }] = await somni.notes({ status: 'superseded' });
  const { tenant } = await somni.memory.spaces.next(undefined);
  await somni.memory.index.remove([{ id: noteDocumentId(tenant, id), version }]);
  expect(await officesAt(1.5)).toEqual([]);
  await reindex(somni.memory);
  expect(await officesAt(1.5)).toEqual(['Oslo']);
});
