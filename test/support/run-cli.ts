import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';
import { type AtEnd, tempFolder } from './temp-folder.js';
import { apiClient } from './test-somni.js';

export const inProject = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const COMMAND = inProject('dist/bin/somni.js');
const SERVER_KEY = 'key-for-tests';

/**
 * The built command, in a folder of its own. It inherits no setting, so it cannot reach the user's data or cache.
 * With `afterAll` as its end, the tests of a file can share it.
 */
export function testCli(settings = {}, atEnd: AtEnd = onTestFinished) {
  const home = tempFolder(atEnd);
  const data = join(home, 'data');
  const { PATH, SystemRoot } = process.env;
  const own = { HOME: home, TMPDIR: home, SOMNI_DATA: data, SOMNI_CACHE: join(home, 'cache'), SOMNI_EMBEDDER: 'none' };

  const start = (args, { env = {}, script = COMMAND } = {}) => {
    const child = spawn(process.execPath, [script, ...args], {
      cwd: home,
      env: { PATH, SystemRoot, ...own, ...settings, ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    // A command that fails early need not read its input.
    child.stdin.on('error', () => undefined);
    const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
    const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
      child.kill(signal);
      return exited;
    };
    atEnd(async () => void (await stop()));
    const waitFor = async (name, pattern) => {
      await vi.waitFor(() => expect(output[name]).toMatch(pattern), { timeout: 50_000, interval: 20 });
      return output[name].match(pattern);
    };
    return { child, output, exited, stop, waitFor };
  };

  const run = (args, { input = '' as string | Buffer, ...options } = {}) => {
    const { child, exited } = start(args, options);
    child.stdin.end(input);
    return exited;
  };

  /** Insists on success, and gives standard output. */
  const ok = async (args, options = {}) => {
    const { code, stdout, stderr } = await run(args, options);
    expect(code, stderr).toBe(0);
    return stdout;
  };

  const serve = async (env = {}) => {
    const server = start(['serve', '--port', '0'], { env: { SOMNI_API_KEY: SERVER_KEY, ...env } });
    const [url] = await server.waitFor('stdout', /http:\/\/127\.0\.0\.1:\d+/);
    const api = apiClient((path, init) => fetch(url + path, init), SERVER_KEY);
    return { ...server, url, api, env: { SOMNI_URL: url, SOMNI_API_KEY: SERVER_KEY } };
  };

  const json = async (args, options = {}) => JSON.parse(await ok([...args, '--json'], options));
  return { home, data, start, run, ok, json, serve };
}

/** A server on loopback that answers as it is told, until the test finishes. */
export async function mockServer(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => {
    server.closeAllConnections();
    return new Promise<void>((resolve) => server.close(() => resolve()));
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as { port: number }).port}`, close };
}

/** The address of a loopback port that was ours a moment ago, and is now closed. */
export async function closedUrl(): Promise<string> {
  const { url, close } = await mockServer(() => undefined);
  await close();
  return url;
}
