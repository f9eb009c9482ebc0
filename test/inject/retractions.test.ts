import { expect, test } from 'vitest';
import { assistant, logbook, user } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const standings = ({ items }) => Object.fromEntries(items.map(({ text, standing }) => [text, standing]));

test("a retraction marks the passage, the assistant's echo and its restating, with no dream", async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.send(
    log([user('I love curling.'), assistant('Curling is a fine sport.')]),
    log([user('What is on tonight?'), assistant('Since you enjoy curling, try the final.')]),
    log([user("I don't enjoy curling any more."), assistant('Understood, you no longer enjoy curling.')]),
    log([user('Any plans for me?'), assistant('You love curling, so go and play.')]),
    log([user('Where does curling come from?'), assistant('Curling comes from Scotland.')]),
  );
  expect(standings(await somni.inject('curling'))).toMatchObject({
    'I love curling.': 'outdated',
    'Curling is a fine sport.': 'outdated',
    'Since you enjoy curling, try the final.': 'outdated',
    "I don't enjoy curling any more.": 'said',
    'Understood, you no longer enjoy curling.': 'said',
    'You love curling, so go and play.': 'outdated',
    'Where does curling come from?': 'said',
    'Curling comes from Scotland.': 'said',
  });
});

test('a note is withheld as soon as its retraction is logged', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user('I prefer tabs.')]));
  await somni.send(log([user('I no longer like tabs.')]));
  expect(await somni.notes()).toHaveLength(1);
  expect((await somni.inject('tabs', { kinds: ['preference'] })).items).toEqual([]);
});

test('a retraction that shares no word with the task comes along with what it bears on', async () => {
  const somni = testSomni();
  const log = logbook();
  const retraction = 'I no longer drink matcha.';
  await somni.send(log([user('Breakfast is toast and matcha for me.')]), log([user(retraction)]));
  expect(standings(await somni.inject('breakfast'))).toEqual({
    'Breakfast is toast and matcha for me.': 'said',
    [retraction]: 'said',
  });
  expect(standings(await somni.inject('breakfast', { budgetBytes: 160 }))).toEqual({ [retraction]: 'said' });
});

test('a retraction outside the tag filter marks, and is not offered', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.send(log([user('I love curling.')], { tags: ['sport'] }), log([user('I used to love curling.')]));
  expect(standings(await somni.inject('curling', { tags: ['sport'] }))).toEqual({ 'I love curling.': 'outdated' });
});

test('saying it again ends the retraction', async () => {
  const somni = testSomni();
  const log = logbook();
  const said = ['I love curling.', 'I used to love curling.', "I'm really into curling again."];
  await somni.send(...said.map((text) => log([user(text)])));
  expect(Object.values(standings(await somni.inject('curling')))).toEqual(['said', 'outdated', 'said']);
});

test('an item that is taken off a list is outdated, and the others stay', async () => {
  const somni = testSomni();
  const log = logbook();
  const said = ['Add oat milk to my list.', 'Add rye bread to my list.', 'Remove oat milk from my list.'];
  await somni.send(...said.map((text) => log([user(text)])));
  expect(Object.values(standings(await somni.inject('my list')))).toEqual(['outdated', 'said', 'said']);
});

test('the right retraction is found among hundreds', async () => {
  const somni = testSomni();
  const log = logbook();
  const others = (from) => log(Array.from({ length: 150 }, (_, n) => user(`I no longer use widget${from + n}.`)));
  await somni.send(
    others(0),
    log([user('For sport I love curling.')]),
    log([user('I used to love curling.')]),
    others(150),
  );
  expect(standings(await somni.inject('sport'))).toMatchObject({ 'For sport I love curling.': 'outdated' });
});

test('"scratch that" holds when the turn before it arrives later', async () => {
  const somni = testSomni();
  const { events, ...log } = logbook()([user('Book the Lisbon hotel.'), user('Scratch that.')]);
  for (const event of events.toReversed()) await somni.send({ ...log, events: [event] });
  expect(standings(await somni.inject('Lisbon hotel'))).toMatchObject({ 'Book the Lisbon hotel.': 'outdated' });
});
