import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aroundWrites, call, log, user } from '../capture/fixtures.js';
import { ManualClock } from '../support/manual-clock.js';
import { testSomni } from '../support/test-somni.js';
import { furnish, openApiOf, ROUTES } from './routes.js';

function expectProblem({ status, headers, body }, expected) {
  expect(headers.get('content-type')).toBe('application/problem+json');
  const words = expect.stringMatching(/\w/);
  expect(body).toMatchObject({ type: 'about:blank', title: words, detail: words, code: words, status, ...expected });
}

const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
const invalid = (field) => ({ status: 400, code: 'invalid_request', ...(field && { field }) });

describe('an error is a problem', () => {
  it.each([
    ['no route', ['GET', '/v2/notes'], { status: 404, code: 'not_found' }],
    ['no note', ['GET', '/v1/notes/n_0'], { status: 404, code: 'not_found' }],
    ['no key', ['GET', '/v1/notes', undefined, { authorization: 'Basic abc' }], { status: 401, code: 'unauthorized' }],
    ['a form', ['POST', '/v1/inject', 'task=x', { 'content-type': 'text/plain' }], { status: 415 }],
    ['bad JSON', ['POST', '/v1/inject', '{"task": '], invalid()],
    ['no body', ['POST', '/v1/inject'], invalid('task')],
    ['no log', ['POST', '/v1/logs', '\n'], invalid()],
    ['an unknown field', ['POST', '/v1/inject', { task: 'x', userId: 'u' }], invalid('userId')],
    [
      'a deep field',
      ['POST', '/v1/notes', { text: 'x', trigger: { tool: 't', when: [{}] } }],
      invalid('trigger.when[0]'),
    ],
    ['an unknown filter', ['GET', '/v1/notes?colour=red'], invalid('colour')],
    ['an unknown state', ['GET', '/v1/sessions?state=asleep'], invalid('state')],
    ['two users', ['GET', '/v1/notes?user=a&user=b'], invalid('user')],
    ['a bad cursor', ['GET', '/v1/sessions?cursor=abc'], invalid('cursor')],
    ['a bad limit', ['GET', '/v1/notes?limit=1001'], invalid('limit')],
    ['an endless policy', ['PATCH', '/v1/spaces/a', { keep: Array(100_000).fill('ip') }], invalid('keep')],
  ])('for %s', async (_what, request, expected) => {
    expectProblem(await testSomni().request(...request), expected);
  });

  it('for a user in the query where the body names the scope', async () => {
    const somni = testSomni();
    const requestTo = await furnish(somni);
    // These take other tools' formats, which have no field for the scope, and honour the query.
    const scopedByQuery = ['POST /v1/logs', 'POST /otlp/v1/traces'];
    for (const route of Object.keys(ROUTES).filter(
      (name) => name.startsWith('POST') && !scopedByQuery.includes(name),
    )) {
      const [method, path, body] = requestTo(route);
      expectProblem(await somni.request(method, `${path}user=u2`, body), invalid('user'));
    }
  });

  it('for a wrong method, with those allowed', async () => {
    const answer = await testSomni().request('PUT', '/v1/notes/n_0', {});
    expectProblem(answer, { status: 405, code: 'method_not_allowed' });
    expect(answer.headers.get('allow')).toBe('GET, PATCH, DELETE');
  });

  it('for a fault of the service, whose cause only its log has', async () => {
    const somni = testSomni({ adapt: (ports) => aroundWrites(ports, () => Promise.reject(new Error('Disk full.'))) });
    const answer = await somni.request('POST', '/v1/logs', log([user('Ship it.')]));
    expectProblem(answer, { status: 500, code: 'internal' });
    expect(somni.logged).toMatchObject([{ level: 'error', cause: 'Disk full.' }]);
    expect(answer.body.detail).toContain(somni.logged[0].incident);
    expect(answer.body.detail).not.toContain('Disk');
  });
});

describe('a limit is named when it is passed', () => {
  const saying = (status, limit) => ({ status, detail: expect.stringContaining(limit) });

  it('5 MB', async () => {
    const somni = testSomni();
    const full = JSON.stringify(log([user('Ship it.')])).padEnd(5 * 1024 * 1024);
    expect((await somni.request('POST', '/v1/logs', full)).status).toBe(202);
    expectProblem(await somni.request('POST', '/v1/logs', `${full} `), saying(413, '5 MB'));
    const unread = await somni.request('POST', '/v1/inject', `${full} `);
    expectProblem(unread, saying(413, '5 MB'));
    expect(unread.headers.get('connection')).toBe('close');
  });

  it('10,000 events', async () => {
    const somni = testSomni();
    const full = log(Array(10_000).fill({ type: 'state', text: 'Idle' }));
    expectProblem(await somni.request('POST', '/v1/logs', [full, log([user('More')])]), saying(413, '10000 events'));
    expectProblem(await somni.request('POST', '/v1/logs', '{}\n'.repeat(10_001)), saying(413, '10000 logs'));
    expect((await somni.send(full)).accepted).toBe(10_000);
  });

  it('64 levels of JSON', async () => {
    const somni = testSomni();
    const logOf = (depth) => JSON.stringify(log([call('here')])).replace('"here"', nested(depth - 3));
    expect((await somni.request('POST', '/v1/logs', logOf(64))).status).toBe(202);
    for (const depth of [65, 100_000]) {
      expectProblem(await somni.request('POST', '/v1/logs', logOf(depth)), saying(400, '64'));
      for (const type of ['application/json', 'APPLICATION/JSON']) {
        const body = `{"tool": "t", "input": ${nested(depth - 1)}}`;
        expectProblem(await somni.request('POST', '/v1/check', body, { 'content-type': type }), saying(400, '64'));
      }
    }
  });

  it("a key's rate", async () => {
    const clock = new ManualClock();
    const somni = testSomni({ env: { SOMNI_RATE_LIMIT: '2' }, adapt: (ports) => ({ ...ports, clock }) });
    const agent = await somni.withKey({ role: 'agent' });
    for (let burst = 0; burst < 4; burst++) await agent.notes();
    const answer = await agent.request('GET', '/v1/notes');
    expectProblem(answer, { ...saying(429, '2 requests a second'), code: 'rate_limited' });
    expect(await somni.notes()).toEqual([]);
    clock.advance(Number(answer.headers.get('retry-after')) * 1000);
    expect(await agent.notes()).toEqual([]);
  });
});

describe('odd input never gives a 500', () => {
  const TEXTS = ['', ' ', '\0', '\n', '\ud800', '%', '"*(', '__proto__', 'constructor', '$&', '[]', 'x'.repeat(3000)];
  const VALUES = [...TEXTS, null, true, -1, 0.5, 1e308, 4111111111111111, [], {}, [null], [[]], { toString: 1 }];

  function pathsIn(value) {
    const inner = typeof value === 'object' && value !== null ? Object.entries(value) : [];
    return [[], ...inner.flatMap(([key, item]) => pathsIn(item).map((path) => [key, ...path]))];
  }

  function replaced(value, [key, ...rest], odd) {
    if (key === undefined) return odd;
    return Object.assign(structuredClone(value), { [key]: replaced(value[key], rest, odd) });
  }

  it.each(Object.keys(ROUTES))('at %s', async (route) => {
    const somni = testSomni();
    const [method, target, body] = (await furnish(somni))(route);
    const [path, query] = target.split('?');
    const { parameters = [] } = (await openApiOf(somni)).operations[route];
    const encoded = [...TEXTS.map((text) => encodeURIComponent(text.toWellFormed())), '%', '%ff', '%ed%a0%80', '1e9'];
    const targets = parameters.flatMap(({ name, in: place }) =>
      encoded.map((odd) => {
        if (place === 'path') return `${route.split(' ')[1].replace(`{${name}}`, odd)}?${query}`;
        return `${path}?${query.replace(new RegExp(`${name}=\\w+`), '')}&${name}=${odd}`;
      }),
    );
    const bodies = body ? pathsIn(body).flatMap((place) => VALUES.map((odd) => replaced(body, place, odd))) : [];
    const random = body ? fc.sample(fc.jsonValue(), { seed: 7, numRuns: 20 }) : [];
    const requests = [
      ...targets.map((odd) => [method, odd, body]),
      ...[...bodies, ...random].map((odd) => [method, target, JSON.stringify(odd)]),
      [method, target, body, { 'content-type': 'application/json, ;;' }],
    ];
    for (const request of requests) {
      const answer = await somni.request(...request);
      expect(answer.status, JSON.stringify([request, somni.logged]).slice(0, 500)).toBeLessThan(500);
      if (answer.status >= 400) expectProblem(answer, {});
    }
    expect(somni.logged.filter(({ level }) => level === 'error')).toEqual([]);
  });
});
