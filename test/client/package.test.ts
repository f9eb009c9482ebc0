import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { closedUrl, inProject, testCli } from '../support/run-cli.js';
import { scratchProject } from '../support/scratch-project.js';
import { tempFolder } from '../support/temp-folder.js';

const run = promisify(execFile);
const WARNED = /<somni-memory>\nKnown from earlier sessions:\n- .*orders.*sales/;
const RECORD_AND_END = `import { Somni } from 'somni-client';
new Somni().session('short').record({ type: 'user', text: 'Goodbye for now.' });`;

it('the packed client installs alone, and its example runs against a server', async () => {
  const { env, api } = await testCli().serve();
  const cwd = tempFolder();
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  const packed = (await run('npm', ['pack', '--silent', inProject('dist/somni-client')], { cwd })).stdout.trim();
  await run('npm', ['install', '--offline', '--no-audit', '--no-fund', '--no-update-notifier', `./${packed}`], { cwd });
  expect(readdirSync(join(cwd, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['somni-client']);
  expect(readdirSync(join(cwd, 'node_modules/somni-client'))).toEqual(
    expect.arrayContaining(['index.d.ts', 'LICENSE']),
  );

  cpSync(inProject('dist/examples/client.js'), join(cwd, 'client.js'));
  expect((await run(process.execPath, ['client.js'], { cwd, env })).stdout).toMatch(WARNED);
  await run(process.execPath, ['--input-type=module', '-e', RECORD_AND_END], { cwd, env });
  expect((await api.session('short')).events).toHaveLength(1);
});

it('the client imports nothing but itself, so it bundles for any runtime', async () => {
  const { metafile } = await build({
    entryPoints: [inProject('lib/client/index.ts')],
    bundle: true,
    platform: 'neutral',
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((path) => !path.startsWith('lib/client/'))).toEqual([]);
  expect(JSON.parse(readFileSync(inProject('dist/somni-client/package.json'), 'utf8')).dependencies).toBeUndefined();
});

it('a script ends though its server is dead, and says what is unsent', async () => {
  const env = { SOMNI_URL: await closedUrl(), SOMNI_API_KEY: 'unused' };
  expect((await scratchProject().runCode(RECORD_AND_END, { env })).stderr).toContain('Logs are kept in memory');
});

it('the embedded example runs with no server', async () => {
  const { stdout, stderr } = await scratchProject().runExample('embedded', { env: { SOMNI_EMBEDDER: 'none' } });
  expect(stdout).toMatch(WARNED);
  expect(stderr).toBe('');
});
