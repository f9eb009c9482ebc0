import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { FUNCTIONS } from '../../lib/runtime/aws/contract.js';
import { startChromium } from '../services/chromium.js';
import { inProject } from '../support/run-cli.js';
import { compile } from './compile.js';
import { runLoop } from './loop.js';
import { asTested, userProject } from './user-project.js';

/** What Node is started on, or a user imports. */
const ENTRIES = [
  'bin/somni.js',
  'bin/somni-hook.cjs',
  'bin/somni-helper/helper.js',
  'lib/index.js',
  'lib/infra/index.js',
  'lib/runtime/background-process.js',
];
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** What must hold after a plain `npm install` of this source. */
export async function packageSuite(source: string) {
  const project = await userProject(afterAll);
  const installed = join(project.folder, 'node_modules/somni');
  beforeAll(() => project.install(['npm', 'install', source]).then(() => undefined));

  it.runIf(process.platform === 'linux' && process.arch === 'x64')('installs though GPU libraries are refused', () => {
    expect(project.refused).toContain('api.nuget.org:443');
    expect(existsSync(installed)).toBe(true);
  });

  it('runs the whole loop, by keyword where the model cannot be had', async () => {
    expect(await runLoop(project)).toContain('Somni searches by keyword');
  });

  it('declares every package that it loads, even late', async () => {
    const { metafile } = await build({
      entryPoints: ENTRIES.map((entry) => join(installed, 'dist', entry)),
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      outdir: 'unwritten',
      write: false,
      metafile: true,
      logLevel: 'error',
    });
    const loaded = Object.values(metafile.inputs)
      .flatMap(({ imports }) => imports)
      .filter(({ external, path }) => external && !isBuiltin(path) && path !== '<runtime>')
      .map(({ path }) => path.split('/', path.startsWith('@') ? 2 : 1).join('/'));
    const { dependencies, optionalDependencies, peerDependencies } = readJson(installed, 'package.json');
    const declared = { ...dependencies, ...optionalDependencies, ...peerDependencies };
    expect(loaded).toContain('openai');
    expect([...new Set(loaded)].filter((name) => !(name in declared))).toEqual([]);
  });

  it('serves the console, which signs in and shows a note', async () => {
    const server = await project.serve();
    await project.ok(['somni', 'ingest', inProject('examples/week.jsonl')], server);
    await project.ok(['somni', 'dream'], server);
    const { browser, stop } = await startChromium();
    onTestFinished(stop);
    const page = await browser.newPage();
    const faults = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('response', (response) => response.status() === 404 && faults.push(response.url()));
    await page.goto(server.SOMNI_URL);
    await page.getByLabel('Key').fill(server.SOMNI_API_KEY);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await page.getByRole('link', { name: 'Notes', exact: true }).click();
    await page.getByRole('heading', { name: 'Notes', level: 1 }).waitFor();
    await page.getByText('amount_cents').first().waitFor();
    expect(faults).toEqual([]);
  });

  it('is imported with its types, and needs no CDK for that', async () => {
    expect(existsSync(join(project.folder, 'node_modules/aws-cdk-lib'))).toBe(false);
    await compile(project, ['examples/embedded.ts', 'test/installs/apps/somni-misuse.ts']);
    expect(await project.ok(['node', 'embedded.js'])).toMatch(/<somni-memory>.*orders.*sales/s);
  });

  it('lets a new CDK app synthesize SomniMemory, with its functions and console', async () => {
    await project.install(['npm', 'install', ...asTested('aws-cdk-lib', 'constructs', '@types/node')]);
    await compile(project, ['test/installs/apps/cdk-app.ts'], ['--types', 'node']);
    writeFileSync(join(project.folder, 'cdk.json'), '{"app": "node cdk-app.js"}');
    await project.ok([inProject('node_modules/.bin/cdk'), 'synth', '--quiet', '--no-notices', '--no-lookups']);
    const out = join(project.folder, 'cdk.out');
    const assets = Object.values(readJson(out, 'Agents.assets.json').files).map(({ source }) => join(out, source.path));
    const holding = (file) => assets.filter((asset) => existsSync(join(asset, file)));
    expect(holding('index.mjs')).toHaveLength(FUNCTIONS.length);
    expect(holding('console/index.html')).toHaveLength(1);
    expect(readFileSync(join(out, 'MemoryData.template.json'), 'utf8')).toContain('AWS::OpenSearchService::Domain');
  });
}
