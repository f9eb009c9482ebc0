import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { inProject } from '../support/run-cli.js';
import { type AtEnd, tempFolder } from '../support/temp-folder.js';
import { refusingProxy } from './refusing-proxy.js';

const KEY = 'key-for-tests';
const { devDependencies } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'));

/** `npm run` hands down the checkout's settings and programs, which a user's shell does not have. */
const PATH = String(process.env.PATH)
  .split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);
const pick = (isWanted) => Object.fromEntries(Object.entries(process.env).filter(([name]) => isWanted(name)));
const SHELL = {
  ...pick((name) => !/^(npm_(?!config_registry$)|ONNXRUNTIME_|GLOBAL_AGENT_|NODE_(ENV|PATH)$)/.test(name)),
  PATH,
};
const NO_ACCOUNT = pick((name) => /^(AWS|CDK)_/.test(name));

/** These packages, in the ranges that the checkout is tested with. */
export const asTested = (...names) => names.map((name) => `${name}@${devDependencies[name]}`);

/** An empty folder outside the checkout, and a user who works in it with a new home folder and no settings. */
export async function userProject(atEnd: AtEnd) {
  const [folder, home] = [tempFolder(atEnd), tempFolder(atEnd)];
  const proxy = await refusingProxy(atEnd);
  writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}');
  const offline = {
    ...NO_ACCOUNT,
    PATH: [join(folder, 'node_modules/.bin'), join(folder, 'bin'), PATH].join(delimiter),
    HOME: home,
    HF_ENDPOINT: proxy.url,
    https_proxy: proxy.url,
  };

  const execute = (env, [program, ...args]): Promise<{ code; stdout; stderr }> =>
    new Promise((resolve) => {
      execFile(program, args, { cwd: folder, env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
    });
  const succeeded = ({ code, stdout, stderr }) => {
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };

  /** Reaches the registries. The install script of onnxruntime-node, alone, goes by this proxy setting. */
  const install = async (command, env = {}) =>
    succeeded(await execute({ ...SHELL, GLOBAL_AGENT_HTTPS_PROXY: proxy.url, ...env }, command));
  const run = (command, env = {}) => execute({ ...offline, ...env }, command);
  const ok = async (command, env = {}) => succeeded(await run(command, env));
  const copy = (path) => cpSync(inProject(path), join(folder, basename(path)));

  const serve = async () => {
    const server = spawn('somni', ['serve', '--port', '0', '--data', tempFolder()], {
      cwd: folder,
      env: { ...offline, SOMNI_API_KEY: KEY },
    });
    const closed = once(server, 'close');
    onTestFinished(async () => {
      server.kill();
      await closed;
    });
    let output = '';
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (output += text));
    const address = /http:\/\/127\.0\.0\.1:\d+(?=\D)/;
    await vi.waitFor(() => expect(output).toMatch(address), { timeout: 60_000 });
    return { SOMNI_URL: String(output.match(address)), SOMNI_API_KEY: KEY };
  };

  return { folder, home, refused: proxy.refused, install, run, ok, copy, serve };
}
