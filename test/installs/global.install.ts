import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, it, onTestFinished } from 'vitest';
import { DEFAULT_EMBEDDING_MODEL, sourceOf } from '../../lib/adapters/models/model-source.js';
import { MODEL_CACHE, realEmbedder } from '../support/real-embedder.js';
import { inProject } from '../support/run-cli.js';
import { compile } from './compile.js';
import { runLoop } from './loop.js';
import { userProject } from './user-project.js';

const host = await userProject(afterAll);

beforeAll(async () => {
  const command = ['npm', 'install', '--global', '--prefix', host.folder, inject('tarball')];
  await host.install(command, { ONNXRUNTIME_NODE_INSTALL: 'skip' });
});

it('installed globally without the GPU libraries, somni embeds, and calls nobody', async (context) => {
  await realEmbedder(context);
  const said = await runLoop(host, { SOMNI_EMBEDDER: sourceOf(DEFAULT_EMBEDDING_MODEL, MODEL_CACHE).folder });
  expect(said).not.toContain('by keyword');
  expect(host.refused).toEqual([]);
  // With its telemetry on, ONNX Runtime keeps a device id and a queue of events here.
  expect(readdirSync(host.home, { recursive: true }).filter((path) => /onnxruntime/.test(path))).toEqual([]);
});

it('somni-client compiles alone, with its types, and talks to the installed server', async () => {
  const project = await userProject(onTestFinished);
  await project.install(['npm', 'install', inject('clientTarball')]);
  await compile(project, ['examples/client.ts', 'test/installs/apps/client-misuse.ts']);
  expect(await project.ok(['node', 'client.js'], await host.serve())).toMatch(/<somni-memory>.*orders.*sales/s);
});

it('the Python wheel installs alone, with its types, and talks to the installed server', async () => {
  const project = await userProject(onTestFinished);
  const python = join(project.folder, 'venv/bin/python');
  await project.install(['python3', '-m', 'venv', 'venv']);
  await project.install([python, '-m', 'pip', 'wheel', '--no-deps', inProject('clients/python')]);
  const wheel = readdirSync(project.folder).find((name) => name.endsWith('.whl'));
  await project.install([python, '-m', 'pip', 'install', `./${wheel}`]);
  project.copy('clients/python/examples/client.py');
  expect(await project.ok([python, 'client.py'], await host.serve())).toMatch(/<somni-memory>.*amount_cents/s);

  // Only now, so that none of mypy's own dependencies can stand in for one that the wheel lacks.
  await project.install([
    python,
    '-m',
    'pip',
    'install',
    '-c',
    inProject('clients/python/requirements-dev.txt'),
    'mypy',
  ]);
  project.copy('test/installs/apps/misuse.py');
  await project.ok([python, '-m', 'mypy', '--strict', 'client.py', 'misuse.py']);
});
