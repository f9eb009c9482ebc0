import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { filesHolding, log, textsOf, user } from '../capture/fixtures.js';
import { jsonLines, pretty } from '../cli/logs.js';
import { testSomni } from '../support/test-somni.js';
import { CHAT, savedWays, storedEvents, transcript } from './intake-fixtures.js';
import { readValues } from './support.js';

const message = (role, content) => ({ role, content });
const post = (somni, body, query = '', headers = {}) => somni.request('POST', `/v1/logs?${query}`, body, headers);

describe('the format', () => {
  it('shows after any number of lines that show none', () => {
    const read = readValues([...Array(250).fill({ type: 'heartbeat' }), ...transcript('t', 1)]);
    expect(read).toMatchObject({ format: 'claude-code', faults: [] });
    expect(read.events.map(({ type }) => type)).toEqual(['user', 'assistant']);
    expect(Object.values(read.leftOut).reduce((sum, count) => sum + count)).toBe(250);
  });

  it('of a transcript does not turn on a damaged first line', () => {
    const [first, ...others] = transcript('t', 2);
    expect(readValues([{ ...first, type: 'usér' }, ...others])).toMatchObject({ format: 'claude-code', faults: [] });
  });

  it('of bare messages is that of the most telling one', () => {
    const use = { type: 'tool_use', id: 't1', name: 'ls', input: {} };
    const read = readValues([message('user', 'List them.'), message('assistant', [use])]);
    expect(read).toMatchObject({ format: 'anthropic', events: [{ type: 'user' }, { type: 'tool_call', call: 't1' }] });
  });

  it.each([
    ['claude-code', 'somni', [...transcript('t', 1), log([user('Mine.')])]],
    ['somni', 'claude-code', [log([user('One.')]), log([user('Two.')]), transcript('t', 1)[0]]],
    [
      'openai-chat',
      'claude-code',
      [{ messages: [message('user', 'One.')] }, { messages: [message('user', 'Two.')] }, transcript('t', 1)[0]],
    ],
    ['claude-code', 'openai-chat', [...transcript('t', 1), { messages: CHAT }]],
  ])('%s is not mixed with %s', (first, second, values) => {
    const reason = expect.stringContaining(`is in the ${second} format, and this input began as ${first}`);
    expect(readValues(values)).toMatchObject({ format: first, events: [{}, {}], faults: [{ line: 3, reason }] });
  });

  it('can be named, and must be a known one', async () => {
    const somni = testSomni();
    const body = { messages: [message('user', 'Where is order 5?')] };
    expect(await post(somni, body, 'format=anthropic')).toMatchObject({ status: 202, body: { format: 'anthropic' } });
    expect((await post(somni, body, 'format=somni')).body.detail).toContain('session: is required');
    expect((await post(somni, body, 'format=csv')).body).toMatchObject({ status: 400, field: 'format' });
  });

  it('is none for other JSON, which holds no conversation', async () => {
    const { status, body } = await post(testSomni(), { name: 'shop', version: '1.0.0' });
    expect([status, body.detail]).toEqual([400, expect.stringMatching(/no conversation.*no format that Somni reads/)]);
  });
});

describe('a value that is written another way', () => {
  it.each([
    [1_700_000_000, 1_700_000_003],
    [1_700_000_000_000, 1_700_000_003_000],
    ['2023-11-14 22:13:20', '2023-11-14T23:13:23+01:00'],
  ])('gives the same duration: %s', (created_at, completed_at) => {
    const output = [{ type: 'message', ...message('assistant', [{ type: 'output_text', text: 'Done.' }]) }];
    const { events } = readValues([{ id: 'r1', object: 'response', created_at, completed_at, output }]);
    expect(events).toMatchObject([{ at: '2023-11-14T22:13:20.000Z', durationMs: 3000 }]);
  });

  it('still marks a failed call', () => {
    const part = { type: 'tool-result', toolCallId: 'c1', output: { type: 'ERROR-TEXT', value: 'Closed' } };
    expect(readValues([CHAT[0], CHAT[1], message('tool', [part])]).events[2]).toMatchObject({
      text: 'Closed',
      error: true,
    });
  });
});

describe('a request', () => {
  it('takes content arrays, an image and a null beside a tool call, and reports what it left out', async () => {
    const somni = testSomni();
    const { status, body } = await post(somni, { model: 'm', messages: CHAT }, 'session=s1');
    expect({ status, ...body }).toMatchObject({ status: 202, accepted: 4, skipped: [], leftOut: { image: 1 } });
    expect((await somni.session('s1')).events).toMatchObject([
      { type: 'user', text: 'Was kostet das in 東京?' },
      { type: 'tool_call', call: 'c1', tool: 'price', input: { city: 'Tokyo' } },
      { type: 'tool_result', call: 'c1', text: '900 yen' },
      { type: 'assistant', text: 'It costs 900 yen.' },
    ]);
  });

  it.each([
    ['a transcript', transcript('t', 3), 6],
    ['bare messages', CHAT, 4],
  ])('stores %s alike, however it was saved', async (_, values, count) => {
    const somni = testSomni();
    await post(somni, jsonLines(...values), 'space=clean');
    const clean = await storedEvents(somni, 'clean');
    expect(clean).toHaveLength(count);
    for (const [space, saved] of Object.entries(savedWays(values))) {
      expect((await post(somni, saved, `space=${space}`)).body, space).toMatchObject({ accepted: count, skipped: [] });
      expect(await storedEvents(somni, space), space).toEqual(clean);
    }
  });

  it('tells of a last line that is cut off, wherever that is', async () => {
    const somni = testSomni();
    const last = Buffer.from(JSON.stringify({ on: true, off: null, n: -1.5e-7, text: '東\n\u0001' }));
    for (let length = 1; length < last.length; length++) {
      const body = Buffer.concat([Buffer.from(jsonLines(...CHAT)), last.subarray(0, length)]);
      const receipt = { accepted: 4, skipped: [], leftOut: { 'unfinished last line': 1 } };
      expect((await post(somni, body, 'dryRun=true')).body, String(length)).toMatchObject(receipt);
    }
    const own = await post(somni, `${jsonLines(log([user('Kept.')]))}{"session": "s2", "ev`);
    expect(own.body).toMatchObject({ accepted: 1, skipped: [{ line: 2, reason: expect.stringContaining('cut off') }] });
  });

  it('makes a session of each array of messages', async () => {
    const talks = ['Where is order 5?', 'Cancel order 6.'].map((text) => [message('user', text)]);
    for (const body of [jsonLines(...talks), pretty(talks)]) {
      expect((await post(testSomni(), body)).body).toMatchObject({ accepted: 2, sessions: 2, skipped: [] });
    }
  });

  it('numbers the items of an array by their places', async () => {
    const { body } = await post(testSomni(), pretty([null, log([user('Kept.')]), { session: 's2' }]));
    expect(body).toMatchObject({ accepted: 1, skipped: [{ line: 1 }, { line: 3, field: 'events' }] });
  });

  it('fills in only what its input leaves out, within the ties of its key', async () => {
    const somni = testSomni();
    const query = 'space=shop&user=u1&session=given';
    await post(somni, CHAT, query);
    await post(somni, transcript('named', 1), query);
    await post(somni, [{ events: [user('Mine.')] }, log([user('Own.')], { space: 'own', user: 'u9' })], query);
    expect((await somni.get('/v1/sessions', { space: 'own' })).items).toMatchObject([{ user: 'u9', session: 's1' }]);
    const { items } = await somni.get('/v1/sessions', { space: 'shop' });
    expect(items.map((item) => `${item.user} ${item.session} ${item.eventCount}`).sort()).toEqual([
      'u1 given 5',
      'u1 named 2',
    ]);
    const tied = await somni.withKey({ role: 'agent', spaces: ['shop'], user: 'u1' });
    expect((await post(tied, CHAT, 'space=other')).body).toMatchObject({ status: 403, field: 'space' });
    expect((await post(tied, CHAT, 'space=shop&user=u2')).body).toMatchObject({ status: 403, field: 'user' });
    expect((await post(somni, CHAT, 'user=u1&user=u2')).body).toMatchObject({ status: 400, field: 'user' });
  });

  it('keeps the ends of a text that no request could hold', () => {
    const { events, leftOut } = readValues([message('user', `Start ${'x'.repeat(6_000_000)} end`)]);
    expect(JSON.stringify(events).length).toBeLessThan(500_000);
    expect(events).toMatchObject([{ text: expect.stringMatching(/^Start x+\n…\nx+ end$/) }]);
    expect(leftOut).toEqual({ 'middle of a very long text': 1 });
  });

  it('loses only the event that nests too deep', () => {
    const input = JSON.parse(`{"a":${'['.repeat(100)}${']'.repeat(100)}}`);
    const read = readValues([
      message('user', 'Go.'),
      message('assistant', [{ type: 'tool_use', id: 't', name: 'n', input }]),
    ]);
    expect(read).toMatchObject({ events: [{ text: 'Go.' }], faults: [{ reason: expect.stringContaining('nest') }] });
  });

  it.each([
    ['unpack to at most 20 MB', () => gzipSync(Buffer.alloc(21 * 2 ** 20, ' '))],
    ['5 MB of logs', () => gzipSync(JSON.stringify(log([user('x'.repeat(5.1 * 2 ** 20))])))],
    ['10000 events', () => Array.from({ length: 10_001 }, (_, n) => message('user', `Turn ${n}`))],
  ])('is too large past %s', async (limit, body) => {
    expect((await post(testSomni(), body())).body).toMatchObject({
      status: 413,
      detail: expect.stringContaining(limit),
    });
  });

  it('names an encoding that it cannot read, and gives up on endless broken JSON', async () => {
    const somni = testSomni();
    expect((await post(somni, CHAT, '', { 'content-encoding': 'br' })).body.detail).toContain('only gzip');
    expect((await post(somni, gzipSync(pretty(CHAT)), '', { 'content-encoding': 'gzip' })).body.accepted).toBe(4);
    const { body } = await post(somni, `{"${'a'.repeat(1000)}":[\n`.repeat(1000));
    expect(body.skipped.map(({ reason }) => reason)).toContainEqual(expect.stringContaining('too much broken JSON'));
  });
});

describe('a log with messages', () => {
  it('keeps its own fields', async () => {
    const somni = testSomni();
    const fields = { space: 'shop', user: 'u7', tags: ['eu'], source: 'bot', sensitivity: 'short-term' };
    const receipt = await somni.send({ session: 's1', ...fields, messages: CHAT });
    expect(receipt).toMatchObject({ accepted: 4, format: 'somni', leftOut: { image: 1 } });
    expect(await somni.session('s1', { space: 'shop', user: 'u7' })).toMatchObject({ ...fields, eventCount: 4 });
  });

  it('may hold the lines of a transcript', async () => {
    const somni = testSomni();
    await somni.send({ session: 's1', messages: transcript('other', 1) });
    expect(await textsOf(somni)).toEqual(['Question 0', 'Answer 0']);
  });

  it('counts its offset in messages, so parts and the whole agree, and a real repeat is kept', async () => {
    const somni = testSomni();
    const both = { ...CHAT[1], content: 'Let me look.' };
    const messages = [message('user', 'yes'), both, CHAT[2], message('user', 'yes')];
    for (const [offset, one] of messages.entries()) await somni.send({ session: 's1', offset, messages: [one] });
    expect(await somni.send({ session: 's1', messages })).toMatchObject({ accepted: 0, duplicates: 5 });
    expect(await textsOf(somni)).toEqual(['yes', 'Let me look.', undefined, '900 yen', 'yes']);
  });

  it.each(['session=s1', 'session=s1&format=openai-chat'])('is discarded as marked, with %s', async (query) => {
    const somni = testSomni();
    const { body } = await post(somni, { sensitivity: 'discard', messages: [message('user', 'Zanzibar')] }, query);
    expect(body).toMatchObject({ accepted: 0, skipped: [{ code: 'discard' }] });
    expect(await textsOf(somni)).toEqual([]);
    expect(filesHolding(somni.folder, 'Zanzibar')).toEqual([]);
  });

  it.each([
    ['userId', { session: 's1', userId: 'u7', messages: CHAT }],
    ['session', { space: 'shop', messages: CHAT }],
    ['messages', { session: 's1', messages: 'Hello' }],
    ['messages', { session: 's1', messages: [{ said: 'Hello' }] }],
  ])('is refused for its %s', async (field, sent) => {
    expect((await post(testSomni(), sent)).body).toMatchObject({ status: 400, field });
  });
});
