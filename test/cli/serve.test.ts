import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { closedUrl, testCli } from '../support/run-cli.js';
import { apiClient } from '../support/test-somni.js';
import { jsonLines, said } from './logs.js';

const PATIENTLY = { timeout: 50_000, interval: 100 };

it.each(['SIGINT', 'SIGTERM'] as const)('says where its key is, never the key, and stops at %s', async (signal) => {
  const somni = testCli();
  const server = await somni.serve({ SOMNI_API_KEY: '' });
  const keyFile = join(somni.data, 'admin.key');
  const key = readFileSync(keyFile, 'utf8').trim();
  expect((await fetch(`${server.url}/v1/spaces`, { headers: { authorization: `Bearer ${key}` } })).status).toBe(200);

  const { code, stdout, stderr } = await server.stop(signal);
  expect({ code, stderr }).toEqual({ code: 0, stderr: 'Somni has stopped.\n' });
  expect(stdout).toContain(keyFile);
  expect(stdout).not.toContain(key);
});

it('dreams by itself when a space has gone quiet, and warns once that it has no model', async () => {
  const env = { SOMNI_QUIET_SECONDS: '0.2', SOMNI_EMBEDDER: '', HF_ENDPOINT: await closedUrl() };
  const { api, stop } = await testCli().serve(env);
  await api.send(said('s1', 'Our staging database is pg-stage-1.'));

  await expect
    .poll(() => api.get('/v1/dreams'), PATIENTLY)
    .toMatchObject({ items: [{ cause: 'schedule', state: 'done' }] });
  expect((await api.inject('staging database', { kinds: ['fact'] })).context).toContain('pg-stage-1');
  expect((await stop()).stderr.match(/searches by keyword/g)).toHaveLength(1);
});

it('keeps an acknowledged log when it is killed', async () => {
  const somni = testCli();
  const server = await somni.serve();
  await server.api.send(said('s1', 'Count the orders.'));
  await server.stop('SIGKILL');

  const { api } = await somni.serve();
  expect(await api.session('s1')).toMatchObject({ state: 'clean', events: [{ text: 'Count the orders.' }] });
});

it('keeps all 40 notes when two processes write 20 each to one folder', async () => {
  const somni = testCli();
  const servers = await Promise.all([somni.serve(), somni.serve()]);
  const textsOf = (writer) => Array.from({ length: 20 }, (_, n) => `Writer ${writer} made note ${n}.`);
  await Promise.all(
    servers.flatMap(({ api }, writer) => textsOf(writer).map((text) => api.post('/v1/notes', { text }))),
  );

  const { items } = await somni.json(['notes']);
  expect(items.map(({ text }) => text).sort()).toEqual([...textsOf(0), ...textsOf(1)].sort());
});

it('makes keys that work within their spaces until they are revoked', async () => {
  const { env } = await testCli().serve();
  const somni = testCli(env);
  const asAgent = { SOMNI_API_KEY: (await somni.ok(['keys', 'create', '--space', 'shop'])).trim() };
  const input = jsonLines(said('a', 'Mine?', { space: 'shop' }), said('b', 'Theirs?', { space: 'other' }));

  expect(await somni.run(['ingest'], { input, env: asAgent })).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('1 session in space shop.'),
    stderr: expect.stringContaining('stdin:2: space: the key is tied to other spaces'),
  });
  const { items } = await somni.json(['keys', 'list']);
  expect(items).toMatchObject([{ role: 'agent', spaces: ['shop'] }]);
  await somni.ok(['keys', 'revoke', items[0].id]);
  expect(await somni.run(['notes'], { env: asAgent })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^somni: error: The key is not known.*SOMNI_API_KEY.*\n$/),
  });
});

it('prints a link that signs in as the admin, with no proxy between, until it stops', async () => {
  const somni = testCli();
  const server = await somni.serve();
  const [, base, token] = await server.waitFor('stdout', /Console: +(\S+)\/#\/sign-in\?key=(\w+)\n/);
  expect(base).toBe(server.url);
  const signedIn = (url) => apiClient((path, init) => fetch(url + path, init), token);
  expect(await signedIn(base).get('/v1/me')).toEqual(await server.api.get('/v1/me'));
  expect(await signedIn(base).post('/v1/keys', { role: 'agent', tenant: 'other' })).toMatchObject({ tenant: 'other' });

  const refusal = { status: 401, body: { detail: expect.stringMatching(/own machine.*stops.*with a key/) } };
  const proxied = { 'x-forwarded-for': '192.0.2.7' };
  expect(await signedIn(base).request('GET', '/v1/me', undefined, proxied)).toMatchObject(refusal);
  await server.stop();

  const next = somni.start(['serve', '--port', '0', '--no-sign-in-link', '--json']);
  const printed = JSON.parse((await next.waitFor('stdout', /.+\n/))[0]);
  expect(printed.console).toBe(`${printed.url}/`);
  expect(await signedIn(printed.url).request('GET', '/v1/me')).toMatchObject(refusal);
});
