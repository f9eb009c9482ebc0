import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { createApi } from '../../lib/api/app.js';
import { consoleFiles } from '../../lib/runtime/console-files.js';
import { tempFolder } from '../support/temp-folder.js';
import { testSomni } from '../support/test-somni.js';

const POLICY = 'content-security-policy';
const SCRIPT = "console.log('é');\n".repeat(200);
const BUILD = {
  'index.html':
    '<script type="module" src="./assets/app-1.js"></script><script>\r\none()</script><script>two()</script>',
  'outside.js': 'private',
  'assets/app-1.js': SCRIPT,
  'assets/app-1.js.map': '{}',
  'assets/app-1.css': 'a{}',
  'assets/icon-1.svg': '<svg/>',
};

function serving(files: Record<string, string> = BUILD, gzip = true) {
  const folder = tempFolder();
  const write = (path, text) => {
    mkdirSync(join(folder, 'assets'), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const console = consoleFiles(pathToFileURL(`${folder}/`), { gzip });
  return {
    write,
    request: createApi({ memory: testSomni().memory, adminKey: 'unused', rateLimit: 1, console }).request,
  };
}

it('serves the page with no key, under a policy that allows its inline scripts and no others', async () => {
  const page = await serving().request('/');
  const hashOf = (script) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`;
  expect(await page.text()).toBe(BUILD['index.html']);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    'content-type': 'text/html; charset=UTF-8',
    'cache-control': 'no-cache',
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
    [POLICY]:
      `default-src 'none'; script-src 'self' ${hashOf('\none()')} ${hashOf('two()')}; style-src 'self'; img-src 'self'; ` +
      "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  });
});

it('answers 304 until the page is built anew', async () => {
  const { request, write } = serving();
  const first = await request('/', { method: 'HEAD' });
  expect(await first.text()).toBe('');
  const headers = { 'if-none-match': first.headers.get('etag') };
  const again = await request('/', { headers });
  expect([again.status, again.headers.get(POLICY)]).toEqual([304, first.headers.get(POLICY)]);

  write('index.html', '<p>New</p>');
  expect(await (await request('/', { headers })).text()).toBe('<p>New</p>');
});

it('serves each kind of asset with its type, to be kept for good', async () => {
  const { request } = serving();
  const types = { 'app-1.js': 'text/javascript', 'app-1.css': 'text/css', 'icon-1.svg': 'image/svg+xml' };
  for (const [name, type] of Object.entries(types)) {
    const asset = await request(`/assets/${name}`);
    expect(await asset.text()).toBe(BUILD[`assets/${name}`]);
    expect(asset.headers.get('content-type')).toContain(type);
    expect(asset.headers.get('cache-control')).toContain('immutable');
    expect(asset.headers.get(POLICY)).toContain("script-src 'self';");
  }
});

it('compresses an asset only where the platform can pass that on', async () => {
  const ask = (gzip) => serving(BUILD, gzip).request('/assets/app-1.js', { headers: { 'accept-encoding': 'gzip' } });
  const packed = await ask(true);
  expect([packed.headers.get('content-encoding'), packed.headers.get('vary')]).toEqual(['gzip', 'Accept-Encoding']);
  expect(gunzipSync(await packed.arrayBuffer()).toString()).toBe(SCRIPT);
  expect(await (await ask(false)).text()).toBe(SCRIPT);
});

it('has no other file, and no other path', async () => {
  const { request } = serving();
  const names = ['app-2.js', 'app-1.js.map', '..%2Foutside.js', '..%5Coutside.js', 'a%00.js', `${'a'.repeat(5000)}.js`];
  for (const path of [...names.map((name) => `/assets/${name}`), '/outside.js', '/notes', '/assets/']) {
    const answer = await request(path);
    expect([await answer.json(), answer.headers.get('cache-control')], path).toMatchObject([{ status: 404 }, null]);
  }
  expect((await request('/', { method: 'POST' })).headers.get('allow')).toBe('GET');
});

it('says how to build a console that is missing', async () => {
  const { request } = serving({});
  expect(await (await request('/')).json()).toMatchObject({ detail: expect.stringContaining('npm run build') });
  expect((await request('/assets/app-1.js')).status).toBe(404);
});

it('keeps answers to a key out of caches, but for the digest', async () => {
  const somni = testSomni();
  const answers = [
    await somni.request('GET', '/v1/notes'),
    await somni.request('GET', '/v1/notes/n_0'),
    await somni.as('unknown').request('GET', '/v1/notes'),
    await somni.request('POST', '/otlp/v1/traces', '{'),
    await somni.request('POST', '/mcp', {}),
  ];
  for (const { headers } of answers) {
    expect([headers.get('cache-control'), headers.get('x-content-type-options')]).toEqual(['no-store', 'nosniff']);
  }
  expect((await somni.request('GET', '/v1/digest')).headers.get('cache-control')).toBe('private, no-cache');
});
