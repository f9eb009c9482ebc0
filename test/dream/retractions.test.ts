import { describe, expect, test } from 'vitest';
import { assistant, logbook, user } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const texts = (notes) => notes.map(({ text }) => text).sort();
const currentTexts = ({ items }) => items.filter(({ standing }) => standing !== 'outdated').map(({ text }) => text);
const ended = async (somni, query = {}) => [
  ...(await somni.notes({ status: 'expired', ...query })),
  ...(await somni.notes({ status: 'superseded', ...query })),
];

test.each([
  ['I prefer tabs.', 'I no longer like tabs.'],
  ['I prefer tabs.', "I don't really use tabs any more."],
  ['I prefer tabs.', 'I used to like tabs.'],
  ['I prefer tabs.', "I liked tabs for years, but I don't any more."],
  ['I prefer tabs.', 'Forget what I said about tabs.'],
  ['I prefer tabs.', 'I take back what I said about tabs.'],
  ['I prefer tabs.', "I've changed my mind about tabs."],
  ['I prefer tabs.', 'Spaces please, not tabs any more.'],
  ['I prefer tabs.', "I've switched from tabs to spaces."],
  ['I prefer tabs.', "It's spaces instead of tabs now."],
  ['I prefer tabs.', 'I prefer spaces now, not tabs.'],
  ['I prefer tabs.', 'I prefer spaces over tabs.'],
  ['I prefer tabs.', 'I prefer spaces to tabs.'],
  ['I prefer tabs.', "I've stopped using tabs."],
  ['I prefer tabs.', "Tabs aren't my thing anymore."],
  ['I prefer tabs over spaces.', 'I prefer spaces over tabs.'],
  ['Always use Poetry.', 'We replaced Poetry with uv.'],
  ['Always use Poetry.', 'We moved off Poetry last week.'],
  ['Always use Poetry.', 'Switched from Poetry to uv.'],
  ['Always use Poetry.', 'Stop using Poetry.'],
  ['Always show the SQL.', "You don't need to show the SQL any more."],
  ['I prefer tabs for indentation.', 'Actually, I prefer spaces for indentation now.'],
  ['From now on, cc Dana on invoices.', "Please stop cc'ing Dana on invoices."],
  ['Call me Sam.', "Don't call me Sam anymore."],
  ['Remember that Ana is the CFO.', 'Bob replaced Ana as CFO.'],
  ['Use pnpm, not npm.', 'Use npm, not pnpm.'],
  ['Never push to main.', 'Please ignore what I said about pushing to main.'],
  ['My preferred editor is Vim.', 'I no longer use Vim.'],
  ['I live in Berlin.', 'I no longer live in Berlin.'],
  ["I'm vegetarian.", "I'm not vegetarian any more."],
  ['Our region is eu-west-1.', 'Our region is no longer eu-west-1.'],
  ['Remember that we deploy on Fridays.', "We don't deploy on Fridays anymore."],
  ['Remember that Ana is the CFO.', 'Ana is no longer the CFO.'],
  ['Remember that I need to renew the passport.', 'Can you remove "renew passport" from my list?'],
  ['紅茶が好きです。', 'もう紅茶は好きではありません。'],
  ['紅茶が好きです。', '紅茶はもう好きじゃない。'],
  ['紅茶が好きです。', '以前は紅茶が好きでした。'],
  ['紅茶が好きです。', '紅茶はやめました。'],
  ['紅茶が好きです。', '紅茶のことは忘れてください。'],
  ['紅茶が好きです。', '紅茶よりコーヒーの方が好きです。'],
  ['エディタは Vim です。', 'VimからHelixに乗り換えました。'],
  ['エディタは Vim です。', 'Vimはもう使っていません。'],
])('"%s" is withdrawn by "%s"', async (said, retraction) => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user(said)]));
  const [note] = await somni.notes();
  await somni.learn(log([user(retraction)]));

  const at = '2026-10-01T02:00:00.000Z';
  const against = { stance: 'against', session: 's2', quote: retraction, at };
  expect(await ended(somni)).toMatchObject([{ id: note.id, version: 2, validTo: at, evidence: [{}, against] }]);
  const { items } = await somni.inject(said);
  expect(items.filter(({ text }) => text === said || text === note.text)).toMatchObject([{ standing: 'outdated' }]);
});

test.each([
  ['I prefer tabs.', 'Do I no longer like tabs?'],
  ['I prefer tabs.', 'If I no longer like tabs, I will say so.'],
  ['I prefer tabs.', 'Ana no longer likes tabs.'],
  ['Remember that we use Slack for alerts.', 'Write an email saying we no longer use Slack for alerts.'],
  ['I prefer Python for scripts.', 'I prefer short names for scripts.'],
  ['My daughter is Emma.', 'My daughter is Sophie.'],
  ['Remember that depot 4 is 12 miles.', 'Remember that depot 7 is 30 miles.'],
  ['I prefer tabs.', 'She said "I no longer like tabs" and left.'],
  ['I prefer tabs.', 'The ticket says:\n> I no longer like tabs.'],
  ['I prefer tabs.', "I'm used to tabs."],
  ['I prefer tabs.', 'I used to like tabs and I still do.'],
  ['I prefer tabs.', "Don't forget about tabs."],
  ['I prefer tabs.', 'I always forget about tabs.'],
  ['I prefer tabs.', 'Remove the tabs from the file.'],
  ['I prefer tabs.', 'I prefer tabs over spaces.'],
  ['I prefer tabs.', 'I used to hate tabs.'],
  ['I prefer tabs in Go.', 'I prefer spaces over tabs in Python.'],
  ['I prefer spaces over tabs.', 'I no longer use tabs.'],
  ['My favourite city is Berlin.', 'I moved from Berlin to Paris.'],
  ['Remember that my sister loves jazz.', 'I no longer like jazz.'],
  ['Always use React Native.', 'We no longer use React.'],
  ['I prefer C# for services.', 'We no longer use C++.'],
  ['I live in Berlin.', 'I no longer like Berlin.'],
  ["I'm allergic to milk.", 'Take milk off my shopping list.'],
  ["I'm allergic to milk.", 'I no longer need milk.'],
  ['Remember that Ana runs the wiki.', 'Ana is no longer the CFO.'],
  ['紅茶が好きです。', 'もう紅茶は好きではないですか？'],
  ['紅茶が好きです。', '紅茶のことは忘れていました。'],
])('"%s" stands after "%s"', async (said, later) => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user(said)]));
  const [note] = await somni.notes();
  await somni.learn(log([user(later)]));
  expect(await somni.notes()).toContainEqual(note);
  expect(currentTexts(await somni.inject(said))).toContain(note.text);
});

test('a replacement supersedes, a plain retraction expires, and dreaming again changes nothing', async () => {
  const somni = testSomni();
  const log = logbook();
  const logs = [
    log([user('I prefer tabs. I prefer window seats.')]),
    log([user('I prefer spaces over tabs. I no longer like window seats.')]),
  ];
  await somni.learn(...logs);
  const [spaces] = await somni.notes();
  expect(await ended(somni)).toMatchObject([
    { text: 'I prefer window seats.', status: 'expired', reason: 'The user took it back.' },
    { text: 'I prefer tabs.', status: 'superseded', supersededBy: spaces.id },
  ]);
  const longer = logs.map((each) => ({ ...each, events: [...each.events, { id: 'more', ...assistant('Noted.') }] }));
  expect((await somni.learn(...longer)).changes).toEqual([]);
});

describe('"scratch that"', () => {
  test.each([
    ['the turn before', [user('I live in Oslo. I prefer tabs.'), assistant('Tabs it is.'), user('Scratch that.')]],
    ['its own turn', [user('I live in Oslo.'), user('I prefer narrow tabs. No, scratch that.')]],
    ['a Japanese turn', [user('I live in Oslo.'), user('紅茶が好きです。'), user('今のはなしで。')]],
  ])('takes back the last sentence of %s', async (_, turns) => {
    const somni = testSomni();
    await somni.learn(logbook()(turns));
    expect(texts(await somni.notes())).toEqual(['I live in Oslo.']);
    expect(await ended(somni)).toHaveLength(1);
  });

  test('takes back the sentence that it goes on to replace, and the echo of it', async () => {
    const somni = testSomni();
    const first = 'I prefer tabs. I live in Oslo.';
    await somni.learn(logbook()([user(first), assistant('Tabs it is.'), user('Scratch that, I prefer spaces.')]));
    expect(texts(await somni.notes())).toEqual(['I live in Oslo.', 'I prefer spaces.']);
    expect(currentTexts(await somni.inject('tabs or spaces'))).toEqual(['I prefer spaces.']);
  });

  test('works in a log that gives no times', async () => {
    const somni = testSomni();
    await somni.learn({ session: 's', events: [user('I prefer tabs.'), user('Scratch that.'), user('I prefer tea.')] });
    expect(texts(await somni.notes())).toEqual(['I prefer tea.']);
  });
});

describe('event time decides', () => {
  const ORDERS = [[[1, 2, 3]], [[1, 3, 2]], [[2, 1, 3]], [[2, 3, 1]], [[3, 1, 2]], [[3, 2, 1]]];
  const learnInOrder = async (said, hours) => {
    const somni = testSomni();
    const log = logbook({ user: 'kim' });
    for (const hour of hours) await somni.learn(log(said[hour - 1], { hour }));
    return somni;
  };

  test('a statement that arrives after its retraction is withdrawn', async () => {
    const somni = await learnInOrder([[user('I prefer tabs.')], [user('I no longer like tabs.')]], [2, 1]);
    expect(await ended(somni)).toMatchObject([{ text: 'I prefer tabs.', validTo: '2026-10-01T02:00:00.000Z' }]);
  });

  test.each(ORDERS)('saying it again makes it current again, in the order %j', async (hours) => {
    const said = ['I prefer tabs.', 'I prefer spaces now, not tabs.', 'I prefer tabs.'].map((text) => [user(text)]);
    const somni = await learnInOrder(said, hours);
    expect(texts(await somni.notes())).toEqual(['I prefer tabs.']);
    expect(currentTexts(await somni.inject('tabs', { user: 'kim' }))).toEqual(['I prefer tabs.']);
  });

  test.each(ORDERS)('a region that goes A, B, C gives C, and history keeps all, in the order %j', async (hours) => {
    const regions = ['eu-west-1', 'us-east-2', 'ap-south-3'];
    const said = regions.map((region) => [user(`My region is ${region}.`), assistant(`Noted: region ${region}.`)]);
    const somni = await learnInOrder(said, hours);
    const current = currentTexts(await somni.inject('Which region am I in?', { user: 'kim' }));
    expect(current).toEqual(['My region is ap-south-3.', 'Noted: region ap-south-3.']);
    expect(texts(await ended(somni))).toEqual(['My region is eu-west-1.', 'My region is us-east-2.']);
  });
});

describe('whose words are withdrawn', () => {
  test.each([
    ["another user's", { user: 'kim' }, { user: 'lee' }],
    ["the space's, by a user", {}, { user: 'lee' }],
    ["a user's, by the space", { user: 'kim' }, {}],
  ])('not %s', async (_, owner, other) => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(log([user('I prefer tabs. I love chess.')], owner));
    await somni.learn(log([user('I no longer like tabs or chess.')], other));
    expect(await ended(somni)).toEqual([]);
    const { items } = await somni.inject('tabs', { ...other, ...owner });
    expect(items).toContainEqual(expect.objectContaining({ text: 'I prefer tabs. I love chess.', standing: 'said' }));
    expect(texts(items)).toContain('I prefer tabs.');
  });

  test("a speaker's own, and not another's", async () => {
    const somni = testSomni();
    const by = (speaker, text) => ({ ...user(text), speaker });
    const log = logbook();
    await somni.learn(log([by('Kim', 'I prefer tabs.'), by('Lee', 'I prefer tabs. Our region is eu-west-1.')]));
    await somni.learn(log([by('Kim', 'I no longer like tabs. Our region is us-east-2.')]));
    expect(texts(await ended(somni))).toEqual(['Kim: I prefer tabs.']);
    const { context } = await somni.inject('Who prefers tabs?');
    expect(context.split('\n').filter((line) => line.includes('[outdated]'))).toEqual([
      '2026-10-01 [outdated] Kim: I prefer tabs.',
    ]);
  });

  test("not a reviewer's note", async () => {
    const somni = testSomni();
    const note = await somni.post('/v1/notes', { text: 'Always use tabs.', kind: 'preference' });
    const at = new Date(Date.parse(note.supportedAt) + 1000).toISOString();
    await somni.learn({ session: 's', events: [{ ...user('I no longer use tabs.'), at }] });
    expect(await somni.notes()).toMatchObject([{ id: note.id, version: 1 }]);
    expect(currentTexts(await somni.inject('tabs'))).toContain('Always use tabs.');
  });

  test('none by the assistant', async () => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(
      log([user('I prefer tabs.')]),
      log([user('What about you?'), assistant('I no longer like tabs.')]),
    );
    expect(await ended(somni)).toEqual([]);
  });
});

test.each(['', 'Remember that '])('"%sAna is the CFO" and "Ana runs the wiki" both stand', async (lead) => {
  const somni = testSomni();
  const log = logbook();
  for (const fact of ['Ana is the CFO.', 'Ana runs the wiki.']) await somni.learn(log([user(lead + fact)]));
  expect(await ended(somni)).toEqual([]);
  expect(currentTexts(await somni.inject('Who is Ana?')).sort()).toEqual(['Ana is the CFO.', 'Ana runs the wiki.']);
});

test('a note is withdrawn while the index is down', async () => {
  const down = () => Promise.reject(new Error('The index is down.'));
  const adapt = (ports) => ({ ...ports, index: Object.assign(Object.create(ports.index), { byTerms: down }) });
  const somni = testSomni({ adapt });
  const log = logbook();
  await somni.learn(log([user('I prefer tabs.')]));
  await somni.learn(log([user('I no longer like tabs.')]));
  expect(texts(await ended(somni))).toEqual(['I prefer tabs.']);
});

test('an old note is found behind hundreds of later ones', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user('I prefer tabs.')]));
  await somni.learn(log(Array.from({ length: 210 }, (_, n) => user(`Remember that shelf ${n} holds box ${n}.`))));
  await somni.learn(log([user('I no longer like tabs.')]));
  expect(texts(await ended(somni))).toEqual(['I prefer tabs.']);
});

test.each([
  ['Remember that the refund limit is $50.', 'The refund limit is now $100.'],
  ['Remember that standup is at 9:30.', 'Standup has moved to 10:00.'],
  ['Call me Bob.', "Don't call me Bob, call me Robert."],
  ['My manager is Alice.', 'My new manager is Bob.'],
  ['I live in Berlin.', 'I moved to Lisbon recently.'],
])('"%s" is replaced by "%s"', async (said, replacement) => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user(said)]));
  await somni.learn(log([user(replacement)]));
  expect(texts(await somni.notes())).toEqual([replacement]);
  expect(await ended(somni)).toHaveLength(1);
});
