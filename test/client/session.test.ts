import { expect, it } from 'vitest';
import { clientOverNetwork, down, hang, said } from './fixtures.js';

const textsOf = async (server, id) => (await server.session(id)).events.map(({ text }) => text);

it('goes on while Somni is down, warns once, and sends the logs when it is back', async () => {
  const { somni, server, network, warned } = clientOverNetwork();
  const session = somni.session('s');
  network.fault = down;
  for (const text of ['One.', 'yes', 'yes']) {
    expect(await session.recall(text)).toBe('');
    expect(await session.check('sql', {})).toEqual([]);
    session.record(said(text));
  }
  expect(await somni.flush(300)).toBe(false);
  expect(warned).toEqual([
    expect.stringMatching(/Going on without memory\. Cannot reach .*ECONNREFUSED/),
    expect.stringContaining('to be sent later'),
  ]);
  network.fault = undefined;
  await expect.poll(() => textsOf(server, 's'), { timeout: 30_000 }).toEqual(['One.', 'yes', 'yes']);
});

it('stops asking a Somni that hangs', async () => {
  const { somni, network, warned } = clientOverNetwork({ timeoutMs: 5 });
  network.fault = hang;
  for (let n = 0; n < 20; n++) expect(await somni.session().recall('Ship the jars')).toBe('');
  expect(network.requests).toHaveLength(2);
  expect(warned).toEqual([expect.stringContaining('did not answer within 5 ms')]);
});

it('stores an event once though its answer was lost', async () => {
  const { somni, server, network } = clientOverNetwork();
  network.fault = (pass) => {
    network.fault = undefined;
    return pass().then(down);
  };
  somni.session('s').record(said('Once.'));
  expect(await somni.flush(30_000)).toBe(true);
  expect(network.requests).toHaveLength(2);
  expect(await textsOf(server, 's')).toEqual(['Once.']);
});

it('reports a bad event, which costs no other', async () => {
  const { somni, server, warned } = clientOverNetwork();
  somni.session('s').record(said('Before.'), { type: 'tool_call' }, undefined, said('After.'));
  expect(await somni.flush(30_000)).toBe(false);
  expect(await textsOf(server, 's')).toEqual(['Before.', 'After.']);
  expect(warned.join()).toMatch(/could not be recorded.*An event was refused.*call: is required/);
  expect(await somni.flush()).toBe(true);
});

it('gets past a log on which the server always fails', async () => {
  const { somni, server, network } = clientOverNetwork();
  network.fault = (pass, { body }) => (body.includes('Poison') ? new Response('', { status: 500 }) : pass());
  somni.session('s').record(said('Poison.'), said('Good.'));
  void somni.flush(20_000);
  await expect.poll(() => textsOf(server, 's'), { timeout: 30_000 }).toEqual(['Good.']);
});

it('drops the oldest events of a full queue, and says so', async () => {
  const { somni, server, warned } = clientOverNetwork({ maxQueuedBytes: 3000 });
  somni.session('s').record(...['a', 'b', 'c', 'd'].map((letter) => said(`${letter} `.repeat(600))));
  expect(await somni.flush(30_000)).toBe(false);
  expect((await textsOf(server, 's')).map((text) => text[0])).toEqual(['c', 'd']);
  expect(warned).toEqual([expect.stringContaining('The queue is full')]);
});

it('records an input as it was, whatever it holds', async () => {
  const { somni, server } = clientOverNetwork();
  const shared = { size: 2n };
  const input = { twice: [shared, shared], cause: new RangeError('far'), seen: new Set(['a']) };
  input.self = input;
  somni.session('s').record({ type: 'tool_call', call: 'c', tool: 't', input, id: undefined });
  input.twice.pop();
  await somni.flush(30_000);
  const twice = [{ size: '2' }, { size: '2' }];
  expect((await server.session('s')).events[0].input).toEqual({
    twice,
    cause: 'RangeError: far',
    seen: ['a'],
    self: '[circular]',
  });
});

it('takes a numeric id for the same user in logs and checks', async () => {
  const { somni, warned } = clientOverNetwork();
  await somni.addNote({ user: '42', text: 'Do not deploy.', trigger: { tool: 'deploy' } });
  expect(await somni.session({ id: 7, user: 42 }).check('deploy', {})).toMatchObject([{ action: 'block' }]);
  expect(warned).toEqual([]);
});

it('dreams and erases by the numeric ids that its logs had', async () => {
  const { somni, server } = clientOverNetwork({ space: 3 });
  somni.session({ id: 7, user: 42 }).record(said('I prefer tabs.'));
  expect(await somni.dream()).toMatchObject({ space: '3', sessions: { read: 1 } });
  await somni.erase({ space: 3, user: 42, session: 7 });
  expect((await server.get('/v1/sessions', { space: '3' })).items).toEqual([]);
});

it('takes an id of null for none, and keeps the user', async () => {
  const { somni, server } = clientOverNetwork();
  const sessions = [somni.session(null, { user: 'u7' }), ...[1, 2].map(() => somni.session({ id: null, user: 'u7' }))];
  for (const session of sessions) session.record(said('I prefer tabs.'));
  await somni.flush(30_000);
  expect((await server.get('/v1/sessions')).items.map(({ user }) => user)).toEqual(['u7', 'u7', 'u7']);
});

it('tells a check of the calls that have run, and not of one that was stopped', async () => {
  const { somni } = clientOverNetwork();
  await somni.addNote({ text: 'Test first.', trigger: { tool: 'deploy', unlessAfter: 'test' } });
  const session = somni.session();
  const runTest = (call, blocked) =>
    session.record(
      { type: 'tool_call', call, tool: 'test', input: {} },
      { type: 'tool_result', call, text: 'ok', blocked },
    );
  runTest('c1', true);
  expect(await session.check('deploy', {})).toMatchObject([{ action: 'block' }]);
  runTest('c2', false);
  expect(await session.check('deploy', {})).toEqual([]);
});
