import { execFile } from 'node:child_process';
import { getPriority } from 'node:os';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { familyOf } from '../../bench/harness/processes.js';
import { flagsToPassOn } from '../../lib/runtime/background.js';
import { inProject, testCli } from '../support/run-cli.js';
import { tempFolder } from '../support/temp-folder.js';

it('dreams for a program that was given with `node -e`, and does not run that program again', async () => {
  const program = `
    if (process.send) process.exit(9);
    import('${pathToFileURL(inProject('dist/lib/index.js'))}').then(async ({ openSomni }) => {
      const warn = (line) => { console.error(line); process.exit(1); };
      const somni = await openSomni({ logger: { warn } });
      console.log((await somni.dream()).state);
      await somni.close();
    });`;
  const env = { SOMNI_DATA: tempFolder(), SOMNI_EMBEDDER: 'none' };
  expect(await promisify(execFile)(process.execPath, ['-e', program], { env })).toEqual({
    stdout: 'done\n',
    stderr: '',
  });
});

it.each([
  ['-e', 'main()'],
  ['--eval=main()'],
  ['-p', '-e', 'main()'],
  ['-pe', 'main()'],
  ['--input-type', 'module', '--print', 'main()'],
  ['--inspect-port', '9230', '--inspect-brk'],
  ['--test-reporter', 'spec', '--watch-path', 'src'],
])("passes on a program's loader and limits, but not %s", (...own) => {
  const [before, after] = [
    ['--import', 'tsx'],
    ['--max-old-space-size=512', '-r', './setup.cjs'],
  ];
  expect(flagsToPassOn([...before, ...own, ...after])).toEqual([...before, ...after]);
});

describe.runIf(process.platform === 'linux')("a server's dreaming process", { timeout: 180_000 }, () => {
  async function serve(env = {}) {
    const server = await testCli().serve(env);
    await server.api.dream();
    const [, dreaming] = familyOf(server.child.pid);
    return { ...server, dreaming };
  }

  it('never asks for a higher priority than its server has, which only root would be given', async () => {
    const lowest = "import{setPriority}from'node:os';if(!process.send)setPriority(19)";
    const { dreaming } = await serve({ NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(lowest)}` });
    expect(getPriority(dreaming)).toBe(19);
  });

  it.each(['SIGINT', 'SIGTERM'] as const)('leaves %s to the server, when both get it', async (signal) => {
    const { dreaming, api, stop } = await serve();
    process.kill(dreaming, signal);
    await api.dream();
    const { code, stderr } = await stop(signal);
    expect([code, stderr]).toEqual([0, expect.not.stringContaining('error')]);
  });
});
