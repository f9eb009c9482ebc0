import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../lib/memory/ports/clock.js';
import { filesHolding } from '../capture/fixtures.js';
import {
  chat,
  linesOf,
  otlp,
  QUESTION,
  root,
  says,
  span,
  TRACE,
  TURN,
  timeAt,
  tool,
  turn,
} from '../formats/otel-fixtures.js';
import { ManualClock } from '../support/manual-clock.js';
import { testSomni } from '../support/test-somni.js';

const PATH = '/otlp/v1/traces';
const LABELS = { 'session.id': 's1', 'user.id': 'u1' };
const PROTOBUF = { 'content-type': 'application/x-protobuf' };

function tracing(adapt = (ports) => ports) {
  const clock = new ManualClock();
  const somni = testSomni({ adapt: (ports) => adapt({ ...ports, clock }) });
  const send = (spans, query = '', client = somni) => client.post(PATH + query, otlp(spans));
  const sessions = async (query = {}) =>
    (await somni.get('/v1/sessions', query)).items.map(({ user, session }) => `${user ?? 'everyone'} ${session}`);
  const lines = async (session, query) => linesOf((await somni.session(session, query)).events);
  const raw = (body, headers) =>
    somni.local.fetch(
      new Request(`http://somni.test${PATH}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${somni.local.adminKey}`, ...headers },
        body,
      }),
    );
  return { somni, clock, send, sessions, lines, raw };
}

describe('spans that come before their root', () => {
  it('wait, sealed, and go to the user and the session that it names', async () => {
    const { somni, send, sessions, lines } = tracing();
    const spans = turn(LABELS);
    for (const each of spans.slice(0, -1)) for (const _retry of [1, 2]) expect(await send([each])).toEqual({});
    expect(await sessions()).toEqual([]);
    expect(filesHolding(somni.folder, QUESTION)).toEqual([]);
    for (const each of [spans.at(-1), ...spans]) await send([each]);
    expect(await sessions()).toEqual(['u1 s1']);
    expect(await lines('s1', { user: 'u1' })).toEqual(TURN);
  });

  it('do not wait for a root that came first, and a late run without an id is not a second call', async () => {
    const { send, sessions, lines } = tracing();
    const [first, failed, second, , last, end] = turn(LABELS);
    for (const spans of [[end], [first], [failed], [second], [last]]) await send(spans);
    expect(await sessions()).toEqual(['u1 s1']);
    expect(await lines('s1', { user: 'u1' })).toEqual(TURN);

    const other = turn({}, 'cd'.repeat(16));
    await send(other.toSpliced(3, 1));
    await send([{ ...tool(5, undefined, {}, '4210.50'), trace_id: other[0].trace_id }]);
    expect(await lines(other[0].trace_id)).toEqual(TURN);
  });

  it('cannot be claimed by another key', async () => {
    const { somni, send, sessions } = tracing();
    await send(turn().slice(0, -1));
    await send([root()], '', await somni.withKey({ role: 'agent', user: 'u2' }));
    expect(await sessions()).toEqual([]);
  });

  it('go to a user of their own when the root never comes, and the sender is told', async () => {
    const { clock, send, sessions } = tracing();
    await send(turn().slice(0, -1));
    clock.advance(HOUR - MINUTE);
    expect(await send([])).toEqual({});
    clock.advance(2 * MINUTE);
    expect(await send([])).toMatchObject({
      partialSuccess: { rejectedSpans: '0', errorMessage: expect.stringContaining('never sent its root') },
    });
    expect(await sessions()).toEqual([`trace:${TRACE} ${TRACE}`]);
    expect(await send([])).toEqual({});
  });

  it('wait five minutes when their user is known, and not at all when told so', async () => {
    const { clock, send, sessions } = tracing();
    await send(turn().slice(0, -1), '?user=u1');
    clock.advance(6 * MINUTE);
    expect(await send([], '?user=u1')).toEqual({});
    expect(await sessions()).toEqual([`u1 ${TRACE}`]);
    await send(turn().slice(0, 1), '?wait=false&space=now');
    expect(await sessions({ space: 'now' })).toEqual([`everyone ${TRACE}`]);
  });

  it('do not wait in a stored trace that names its user and session, or under a root in another process', async () => {
    const { somni, sessions } = tracing();
    await somni.post(PATH, otlp(turn().slice(0, -1), { resource: LABELS, flags: 0 }));
    await somni.post(PATH, otlp(turn({}, 'cd'.repeat(16)).slice(0, 1), { flags: 0x301 }));
    expect((await sessions()).sort()).toEqual([`everyone ${'cd'.repeat(16)}`, 'u1 s1']);
  });

  it.each([0, 2])('are not let go by a service that the agent called, after %i of them', async (count) => {
    const { somni, send, sessions, lines } = tracing();
    const spans = turn(LABELS);
    const called = span(99, {}, { start_time: timeAt(3.1), end_time: timeAt(3.4) });
    await send(spans.slice(0, count));
    await somni.post(PATH, otlp([called], { flags: 0x301 }));
    for (const each of spans.slice(count)) await send([each]);
    expect(await sessions()).toEqual(['u1 s1']);
    expect(await lines('s1', { user: 'u1' })).toEqual(TURN);
  });

  it('are dropped when their user was erased meanwhile', async () => {
    const { somni, clock, send, sessions } = tracing();
    await somni.send({ user: 'u1', session: 'old', events: [{ type: 'user', text: QUESTION }] });
    await send(turn().slice(0, -1));
    clock.advance(MINUTE);
    const { id } = await somni.post('/v1/erasures', { user: 'u1' });
    await expect.poll(async () => (await somni.get(`/v1/erasures/${id}`)).state, { timeout: 50_000 }).toBe('done');
    clock.advance(DAY);
    await send([root(LABELS)]);
    expect(await sessions()).toEqual([]);
  });

  it('do not fail later requests once their key is gone', async () => {
    const made = [];
    const { somni, clock, send, sessions } = tracing(({ sealingKeys, ...ports }) => {
      const transact = (writes) => made.push(...writes.map(({ put }) => put)) && sealingKeys.transact(writes);
      return {
        ...ports,
        sealingKeys: { get: sealingKeys.get.bind(sealingKeys), query: sealingKeys.query.bind(sealingKeys), transact },
      };
    });
    await send(turn().slice(0, -1));
    await somni.memory.sealingKeys.transact(made.map((key) => ({ delete: key })));
    clock.advance(2 * HOUR);
    expect([await send([]), await sessions()]).toEqual([{}, []]);
    expect(somni.logged).toMatchObject([{ level: 'warn', message: expect.stringContaining('key that sealed it') }]);
  });

  it('may add up to more than a request holds', async () => {
    const { send, somni } = tracing();
    // Noise does not compress, so its piece takes several rows.
    const page = (n) => (n < 4 ? randomBytes(200_000).toString('hex') : 'A long page. '.repeat(30_000));
    for (const first of [2, 10]) {
      await send(Array.from({ length: 8 }, (_, n) => tool(first + n, `c${first + n}`, {}, page(first + n))));
    }
    expect(await send([root()])).toEqual({});
    expect((await somni.session(TRACE)).events).toHaveLength(32);
  });
});

describe('the route', () => {
  const hello = [root(), chat(2, [says('user', QUESTION)], says('assistant', 'Jam.'))];

  it('takes the scope from the spans, else the query, else the headers', async () => {
    const { somni, sessions } = tracing();
    const headers = { 'somni-space': 'shop', 'somni-user': Buffer.from('ü1').toString('latin1') };
    await somni.request('POST', PATH, otlp(hello), headers);
    await somni.request('POST', `${PATH}?user=u2`, otlp(hello), headers);
    await somni.request('POST', `${PATH}?user=u3`, otlp(hello, { resource: { 'user.id': 'u4' } }), headers);
    expect((await sessions({ space: 'shop' })).sort()).toEqual(['u2', 'u4', 'ü1'].map((user) => `${user} ${TRACE}`));
  });

  it('keeps a second "yes" that comes without history, and not its retry', async () => {
    const { send, lines } = tracing();
    const asking = (n) =>
      [chat(n, [says('user', 'yes')], says('assistant', 'Done.')), root({ 'session.id': 's1' })].map((each) => ({
        ...each,
        trace_id: String(n).repeat(32),
      }));
    for (const n of [2, 3, 3, 2]) await send(asking(n));
    expect(await lines('s1')).toEqual(['user: yes', 'assistant: Done.', 'user: yes', 'assistant: Done.']);
  });

  it('ignores spans that are not about a model, and an empty request', async () => {
    const { somni, send, sessions, raw } = tracing();
    expect(await send([root(), span(2, { 'http.route': '/' })])).toEqual({});
    expect(await somni.post(PATH, {})).toEqual({});
    const answer = await raw(new Uint8Array(), PROTOBUF);
    expect([answer.status, answer.headers.get('content-type'), await answer.text()]).toEqual([
      200,
      PROTOBUF['content-type'],
      '',
    ]);
    expect(await sessions()).toEqual([]);
  });

  it("counts the spans outside a key's scope, and refuses a request that has no others", async () => {
    const { somni, send, sessions } = tracing();
    const agent = await somni.withKey({ role: 'agent', user: 'u1' });
    const foreign = turn({ 'user.id': 'u2' }, 'cd'.repeat(16));
    expect(await send([...turn(), ...foreign], '', agent)).toEqual({
      partialSuccess: { rejectedSpans: '5', errorMessage: 'user: the key is tied to another user' },
    });
    expect((await agent.request('POST', PATH, otlp(foreign))).status).toBe(403);
    expect((await agent.request('POST', `${PATH}?user=u2`, otlp([]))).status).toBe(403);
    expect(await sessions()).toEqual([`u1 ${TRACE}`]);
  });

  const json = { 'content-type': 'application/json' };
  it.each([
    ['broken JSON', '{"resourceSpans": [', json, 400],
    ['another signal', '{"resourceLogs": []}', json, 400],
    ['another type', '{}', { 'content-type': 'text/plain' }, 415],
    ['another compression', '{}', { ...json, 'content-encoding': 'zstd' }, 400],
    ['damaged gzip', gzipSync('{}').subarray(0, 12), json, 400],
    ['gzip that unpacks past the cap', gzipSync(Buffer.alloc(21 * 1024 * 1024, ' ')), json, 413],
  ])('refuses %s for good', async (_, body, headers, status) => {
    const answer = await tracing().raw(body, headers);
    expect([answer.status, (await answer.json()).status]).toEqual([status, status]);
  });

  it('refuses broken protobuf in protobuf', async () => {
    const answer = await tracing().raw(Buffer.from([0x0a, 0x7f, 0x01]), PROTOBUF);
    const status = Buffer.from(await answer.arrayBuffer());
    expect([answer.status, answer.headers.get('content-type')]).toEqual([400, PROTOBUF['content-type']]);
    expect([status[0], status[1], status.toString('utf8', 2)]).toEqual([
      0x12,
      status.length - 2,
      expect.stringContaining('not an OTLP'),
    ]);
  });

  it('says in the OpenAPI document that a refusal can be in protobuf', async () => {
    const { paths } = await tracing().somni.get('/openapi.json');
    const types = Object.keys(paths[PATH].post.responses.default.content);
    expect(types).toEqual(['application/problem+json', PROTOBUF['content-type']]);
  });

  it('asks for a retry when storage fails, and loses no waiting span', async () => {
    let isDown = true;
    const { somni, send, lines } = tracing(({ rawLog, ...ports }) => {
      const append = (records) => (isDown ? Promise.reject(new Error('The disk is full.')) : rawLog.append(records));
      return { ...ports, rawLog: { append, read: rawLog.read.bind(rawLog), arrivals: rawLog.arrivals } };
    });
    await send(turn().slice(0, -1));
    expect((await somni.request('POST', PATH, otlp([root()]))).status).toBe(503);
    isDown = false;
    await send([root()]);
    expect(await lines(TRACE)).toEqual(TURN);
  });
});
