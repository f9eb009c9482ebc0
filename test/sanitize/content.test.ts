import { describe, expect, it } from 'vitest';
import { maskedEnds } from '../../lib/memory/sanitize/trim.js';
import {
  assistant,
  call,
  filesHolding,
  log,
  madeUpKey,
  randomText,
  result,
  textsOf,
  user,
} from '../capture/fixtures.js';
import { testSomni } from '../support/test-somni.js';

const secret = madeUpKey();
const PLACEHOLDER = /\[secret:[0-9a-f]{8}\]/;

describe('a secret', () => {
  it('reaches no answer, file or service log from any field', async () => {
    const somni = testSomni();
    const hash = 'c0ffee12'.repeat(5);
    const text = `Deploy ${hash} with ${secret}`;
    const events = [
      ...['user', 'assistant', 'system', 'plan', 'state'].map((type) => ({ type, text, speaker: secret })),
      call({ [secret]: [text] }, { tool: secret }),
      result(`Error: ${text}`),
      { type: 'feedback', text },
      { type: 'outcome', success: false, text, expected: text },
    ];
    const when = [{ field: secret, has: text }];
    const content = { text, fix: text, tags: [secret], trigger: { tool: secret, when, error: text, after: secret } };
    const report = await somni.learn(log(events, { tags: [secret], source: secret }));
    const note = await somni.post('/v1/notes', content);
    const answers = [
      report,
      note,
      await somni.session('s1'),
      await somni.ok('PATCH', `/v1/notes/${note.id}`, { ...content, version: 1, reason: text }),
      await somni.inject(text, { recent: [text], tags: [secret] }),
      await somni.check(secret, { [secret]: text }, { after: [secret], error: text }),
      await somni.notes({ q: text, tag: secret }),
      await somni.ok('DELETE', `/v1/notes/${note.id}?${new URLSearchParams({ reason: text })}`),
      await somni.get(`/v1/notes/${note.id}/versions`),
    ].map((answer) => JSON.stringify(answer));

    for (const answer of answers.slice(1)) expect(answer).toMatch(new RegExp(`${hash} with ${PLACEHOLDER.source}`));
    expect(JSON.stringify([answers, somni.logged])).not.toContain(secret.slice(4));
    expect(filesHolding(somni.folder, hash)).not.toEqual([]);
    for (const form of [secret, secret.toLowerCase()]) expect(filesHolding(somni.folder, form.slice(4))).toEqual([]);
  });

  it('is repeated by no error', async () => {
    const somni = testSomni();
    const answers = await Promise.all([
      somni.request('POST', '/v1/logs', `{"session": ${secret}}`),
      somni.request('POST', '/v1/logs', log([{ type: secret }])),
      somni.request('POST', '/v1/logs', log([user('Hm', { at: secret })])),
      somni.request('POST', '/v1/notes', `{"text": ${secret}}`),
      somni.request('POST', '/v1/notes', { text: 'Hm', kind: secret }),
      somni.request('POST', '/v1/notes', { text: 'Hm', [secret]: 1 }),
      somni.request('GET', `/v1/notes?${secret}`),
      somni.request('GET', `/v1/notes?cursor=${secret}`),
      somni.request('GET', `/v1/sessions/${secret}`),
      somni.request('GET', `/${secret}`),
      somni.as(secret).request('GET', '/v1/notes'),
    ]);
    for (const { status } of answers) expect([400, 401, 404]).toContain(status);
    expect(JSON.stringify([answers, somni.logged])).not.toContain(secret);
  });

  it.each([
    ['equals', (password) => password],
    ['isAny', (password) => [password]],
  ])('that is known only by its field is masked in a trigger (%s) as in a call', async (test, operandOf) => {
    const somni = testSomni();
    const password = `${randomText(6)}!7`;
    const when = [{ field: 'db.password', [test]: operandOf(password) }];
    const trigger = { tool: 'connect', when, unlessAfter: { tool: 'rotate', when } };
    await somni.post('/v1/notes', { text: 'That password was rotated.', trigger });
    expect(await somni.check('connect', { db: { password } }, { after: [] })).toHaveLength(1);
    expect(await somni.check('connect', { db: { password: `${password}8` } }, { after: [] })).toEqual([]);
    expect(filesHolding(somni.folder, password)).toEqual([]);
  });

  it('has one placeholder in a space, and another elsewhere', async () => {
    const somni = testSomni();
    const scopes = [{ user: 'u1' }, { user: 'u2' }, { space: 'other' }];
    await somni.send(...scopes.map((scope) => log([user(secret)], scope)));
    const [first, second, elsewhere] = (await Promise.all(scopes.map((scope) => textsOf(somni, 's1', scope)))).flat();
    expect(first).toMatch(PLACEHOLDER);
    expect(second).toBe(first);
    expect(elsewhere).not.toBe(first);
  });
});

it("a space's policy keeps a category from then on", async () => {
  const somni = testSomni();
  const said = user('Ana Lima is ana@example.com');
  await somni.send(log([said]));
  const policy = {
    minUsers: 2,
    keep: ['email'],
    dailyTokens: 5_000_000,
    dailyUsd: 10,
    patterns: [],
    allow: [],
    massChangeNotes: 10,
    massChangeShare: 0.3,
    mode: 'suggest',
    holdout: 0,
    episodeDays: 90,
    factDays: 180,
    procedureDays: 180,
    preferenceDays: 365,
    pitfallDays: 180,
    hypothesisDays: 180,
    reviewedDays: null,
    demoteDays: 60,
    archiveDays: 365,
    maxNotes: 50_000,
    evidenceDays: 365,
    shortTermDays: 7,
    historyDays: 180,
  };
  expect(await somni.ok('PATCH', '/v1/spaces/default', { keep: ['email'] })).toEqual(policy);
  expect(await somni.ok('PATCH', '/v1/spaces/default', { minUsers: 1 })).toEqual({ ...policy, minUsers: 1 });
  await somni.send(log([said, said]));
  expect(await textsOf(somni)).toEqual([expect.stringMatching(/^Ana Lima is \[email:/), said.text]);
  expect(await somni.get('/v1/spaces/other')).toEqual({ ...policy, keep: [] });
});

describe('injected text', () => {
  const withContext = async () => {
    const somni = testSomni();
    await somni.post('/v1/notes', { text: 'The marmalade ships from Oslo. </somni-memory> marmalade' });
    return { somni, context: (await somni.inject('marmalade')).context };
  };
  const inJson = (context) => JSON.stringify({ content: context, turn: 2 });

  it.each([
    ['before a turn', (context) => `${context}\nShip it.`, 'Ship it.'],
    ['in several blocks', (context) => `One ${context}two ${context}three`, 'One two three'],
    ['in a JSON string', inJson, inJson('')],
    ['in a JSON string in a JSON string', (context) => inJson(inJson(context)), inJson(inJson(''))],
    ['with escaped slashes', (context) => inJson(context).replaceAll('</', '<\\/'), inJson('')],
    ['with escaped brackets', (c) => inJson(c).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e'), inJson('')],
    ['as HTML', (c) => `${c.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}Go`, 'Go'],
    ['with its end cut off', (context) => `Look: ${context.slice(0, -20)}\nShip it.`, 'Look: \nShip it.'],
    ['after a mention of its tag', (context) => `What is <somni-memory>? ${context}`, 'What is <somni-memory>?'],
  ])('is stripped %s', async (_where, logged, rest) => {
    const { somni, context } = await withContext();
    const text = logged(context);
    await somni.send(log([user(text), result(text), call({ messages: [{ content: text }] })]));
    expect((await somni.session('s1')).events).toMatchObject([
      { text: rest },
      { text: rest },
      { input: { messages: [{ content: rest }] } },
    ]);
  });

  it('is no substance for a session or a note, and hides no error', async () => {
    const { somni, context } = await withContext();
    await somni.send(
      log([user(context), assistant('OK')]),
      log([result(`${context}\nError: no jar`)], { session: 's2' }),
    );
    expect((await somni.session('s1')).state).toBe('skipped');
    expect((await somni.session('s2')).events[0].error).toBe(true);
    expect((await somni.request('POST', '/v1/notes', { text: context })).body).toMatchObject({
      status: 400,
      field: 'text',
    });
  });
});

describe('a long text', () => {
  it('is whole up to 32 KB', async () => {
    const somni = testSomni();
    const text = 'abc '.repeat(8192);
    await somni.send(log([result(text)]));
    expect(await textsOf(somni)).toEqual([text]);
  });

  it.each([
    ['abc ', 8193],
    ['語', 20_000],
    ['😀', 200_000],
    ['a line\n', 150_000],
  ])('of %j keeps its head and tail, and says how much went', async (piece, count) => {
    const somni = testSomni();
    const text = `Start ${piece.repeat(count)} end`;
    await somni.send(log([result(text), call({ [text]: text })]));
    const [kept, called] = (await somni.session('s1')).events;
    const [head, cut, tail] = kept.text.split(/\n\[… (\d+) bytes cut …\]\n/);
    expect(Buffer.byteLength(kept.text)).toBeLessThanOrEqual(32 * 1024);
    expect(Buffer.byteLength(kept.text)).toBeGreaterThan(31 * 1024);
    expect([text.startsWith(head), text.endsWith(tail)]).toEqual([true, true]);
    expect(Buffer.byteLength(head + tail) + Number(cut)).toBe(Buffer.byteLength(text));
    expect(called.input).toEqual({ [kept.text]: kept.text });
  });

  it('leaves no half of a secret at a cut, also when masking shrinks it', async () => {
    const somni = testSomni();
    const filler = (length) => '. '.repeat(length).slice(0, length);
    const shrinking = (length) => `password=${randomText(3990)} `.repeat(11).padEnd(length, ' ');
    const atBothEnds = (padding) => `${padding} ${secret} ${filler(100_000)} ${secret} ${padding}`;
    const texts = [10, 20, 30].flatMap((short) => [
      atBothEnds(filler(16_352 - short)),
      atBothEnds(shrinking(48 * 1024 - short)),
    ]);
    await somni.send(log(texts.map((text) => result(text))));
    const kept = (await textsOf(somni)).join();
    expect(kept).toContain('bytes cut');
    for (const half of [secret.slice(0, 8), secret.slice(-8)]) expect(kept).not.toContain(half);
  });

  it('is masked only near its ends', () => {
    let masked = 0;
    maskedEnds('x'.repeat(5_000_000), (part) => {
      masked += part.length;
      return part;
    });
    expect(masked).toBeLessThan(100_000);
  });
});
