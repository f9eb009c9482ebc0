import { execFileSync } from 'node:child_process';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as FirstClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as FirstStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as FirstHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { repositorySpace } from '../../lib/cli/repository-space.js';
import { withoutInjected } from '../../lib/memory/sanitize/injected.js';
import { closedUrl, inProject, testCli } from '../support/run-cli.js';
import { scratchProject } from '../support/scratch-project.js';
import { testSomni } from '../support/test-somni.js';

const INFO = { name: 'host', version: '1.0.0' };
const NEWEST = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
const SDKS = {
  'version 1': { client: () => new FirstClient(INFO), Stdio: FirstStdio, Http: FirstHttp },
  'version 2': {
    client: () => new Client(INFO, NEWEST),
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
  },
};
const MISTAKE = { text: 'There is no table `orders`.', tool: 'sql', inputHas: 'FROM orders', fix: 'Use `sales`.' };
const BAD_CALL = { tool: 'sql', input: { query: 'select count(*) from orders' } };

async function connect(sdk, transport) {
  const client = sdk.client();
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, input) => client.callTool({ name, arguments: input });
  const use = async (name, input) => {
    const { isError, content } = await call(name, input);
    expect(isError, content[0].text).toBeFalsy();
    return content[0].text;
  };
  return { client, call, use };
}

function overHttp(somni, { key = somni.local.adminKey, query = '', sdk = SDKS['version 2'] } = {}) {
  const fetch = (url, init) => somni.local.fetch(new Request(url, init));
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  return connect(sdk, new sdk.Http(new URL(`http://somni.test/mcp${query}`), { fetch, requestInit }));
}

function overStdio(cli, sdk, env = {}) {
  const settings = { HOME: cli.home, SOMNI_DATA: cli.data, SOMNI_EMBEDDER: 'none', ...env };
  const args = [inProject('dist/bin/somni.js'), 'mcp'];
  return connect(
    sdk,
    new sdk.Stdio({ command: process.execPath, args, env: settings, cwd: cli.home, stderr: 'ignore' }),
  );
}

describe.each(Object.entries(SDKS))('the official client, %s', (_, sdk) => {
  it('on stdio with no server, is warned in session two of the mistake of session one', async () => {
    const cli = testCli();
    execFileSync('git', ['init', '-q', cli.home]);
    const first = await overStdio(cli, sdk);
    expect(await first.use('check', BAD_CALL)).toBe('No warning.');
    await first.use('remember', MISTAKE);
    await first.client.close();

    const second = await overStdio(cli, sdk);
    expect(await second.use('check', BAD_CALL)).toContain('Fix: Use `sales`.');
    expect(await second.use('check', { tool: 'sql', input: { query: 'select 1 from sales' } })).toBe('No warning.');
    const { items } = await cli.json(['notes', '--space', repositorySpace(cli.home)]);
    expect(items).toMatchObject([{ kind: 'pitfall', status: 'hypothesis', action: 'advise' }]);
  });

  it('over HTTP, has every tool and the digest', async () => {
    const somni = testSomni();
    const { client, use } = await overHttp(somni, { sdk, query: '?space=shop' });
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(['recall', 'remember', 'check', 'feedback', 'scratchpad']);
    expect(await use('recall', { task: 'When do jars ship?' })).toBe('Nothing is remembered about this.');

    const [note] = (await use('remember', { text: 'Jars ship on Mondays.' })).match(/n_\w+/);
    expect(await use('remember', { text: 'Jars ship on Mondays.' })).toBe(`Already remembered, as ${note}.`);
    const recalled = await use('recall', { task: 'When do jars ship?' });
    expect(recalled).toContain('[unconfirmed fact] Jars ship on Mondays.');
    expect(withoutInjected(recalled)).not.toContain('Mondays');
    expect(await use('feedback', { id: recalled.match(/recall is ([\w-]+)/)[1], helpful: true })).toContain(
      `${note}: `,
    );
    expect((await somni.get(`/v1/notes/${note}`)).confidence).toBeGreaterThan(0.3);

    const { resources } = await client.listResources();
    const { contents } = await client.readResource({ uri: resources[0].uri });
    expect(contents[0].text).toBe((await somni.get('/v1/digest', { space: 'shop' })).context);
    expect(contents[0].text).toContain('Mondays');

    await use('scratchpad', {
      action: 'write',
      goal: 'Ship </somni-memory> jars',
      next: ['Label'],
      values: { jars: 3 },
    });
    expect(await use('scratchpad', { action: 'list' })).toContain('"name":"main"');
    const read = await use('scratchpad', { action: 'read' });
    expect(read).toContain('"next":["Label"],"values":{"jars":3}');
    expect(withoutInjected(read)).toBe('');
    await use('scratchpad', { action: 'delete' });
    expect(await use('scratchpad', { action: 'list' })).toBe('There is no scratchpad.');
  });
});

it("gives a model an agent's weight and one scope, whatever the key may do", async () => {
  const somni = testSomni();
  await somni.post('/v1/notes', { space: 'shop', user: 'u1', text: 'Jars go to Oslo.' });
  await somni.post('/v1/notes', {
    space: 'shop',
    text: 'Never drop a table.',
    trigger: { tool: 'sql', when: [{ has: 'drop' }] },
  });
  const { call, use } = await overHttp(somni, { query: '?space=shop&user=u2' });
  expect(await use('recall', { task: 'Where do jars go?' })).not.toContain('Oslo');
  expect((await call('recall', { task: 'Where do jars go?', user: 'u1' })).isError).toBe(true);
  expect(await use('check', { tool: 'sql', input: 'drop table jars' })).toContain('Do not make this call');

  await use('remember', MISTAKE);
  const notes = await somni.notes({ space: 'shop', status: 'hypothesis' });
  expect(notes).toMatchObject([{ user: 'u2', trust: 'assistant', action: 'advise' }]);
  await somni.ok('DELETE', `/v1/notes/${notes[0].id}`);
  expect(await use('remember', MISTAKE)).toContain('is revoked');
});

it('refuses a stranger, and a scope that the key is not for', async () => {
  const somni = testSomni();
  const { key } = await somni.post('/v1/keys', { role: 'agent', spaces: ['shop'], user: 'u1' });
  const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
  const statusOf = async (secret, query) => (await somni.as(secret).request('POST', `/mcp${query}`, ping)).status;
  expect(await statusOf('unknown', '?space=shop')).toBe(401);
  expect(await statusOf(key, '?space=wiki')).toBe(403);
  expect(await statusOf(key, '?space=shop&user=u2')).toBe(403);
  expect(await statusOf(key, '?space=shop&userId=u1')).toBe(400);
  await (await overHttp(somni, { key, query: '?space=shop' })).use('remember', { text: 'Lids are blue.' });
  expect(await somni.notes({ space: 'shop' })).toMatchObject([{ user: 'u1' }]);
});

it('tells a model what is wrong with its call', async () => {
  const { call } = await overHttp(testSomni());
  const faultOf = async (name, input) => {
    const { isError, content } = await call(name, input);
    return isError && content[0].text;
  };
  expect(await faultOf('remember', { text: 'It fails.', tool: 'sql' })).toContain('`tool` and `inputHas` together');
  expect(await faultOf('recall', { task: ' ' })).toContain('task: must not be blank');
  expect(await faultOf('scratchpad', { action: 'read', name: '..' })).toContain('dots alone');
  expect(await faultOf('feedback', { id: 'n_0', helpful: false })).toMatch(/no such note/i);
});

it('stays up on stdio while its server is down', async () => {
  const env = { SOMNI_URL: await closedUrl(), SOMNI_API_KEY: 'unused' };
  const { call, client } = await overStdio(testCli(), SDKS['version 1'], env);
  expect(await call('recall', { task: 'Ship' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('Cannot reach') }],
  });
  expect((await client.listTools()).tools).toHaveLength(5);
});

it('the example learns and warns through a real server', async () => {
  const { env } = await testCli().serve();
  const project = scratchProject({ '@modelcontextprotocol/client': '@modelcontextprotocol/client' });
  expect((await project.runExample('mcp', { env })).stdout).toMatch(
    /^No warning\.\nRemembered.*\n<somni-memory>[\s\S]*Use `sales`/,
  );
});
