import { type ChildProcess, execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { SqliteQueue } from '../../lib/adapters/local/sqlite-queue.js';
import { SqliteTable } from '../../lib/adapters/local/sqlite-table.js';
import { tempDatabase, tempDatabasePath } from '../support/temp-database.js';
import type { Job } from './storage-process.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
let script: string;

// Node 20 runs no TypeScript, and `dist` may be older than the source under test.
beforeAll(() => {
  const folder = mkdtempSync(join(tmpdir(), 'somni-test-'));
  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  const options = ['--ignoreConfig', '--noCheck', '--target', 'es2023', '--module', 'nodenext'];
  const paths = ['--rootDir', ROOT, '--outDir', folder, join(ROOT, 'test/adapters/storage-process.ts')];
  execFileSync(process.execPath, [compiler, ...options, ...paths]);
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  script = join(folder, 'test/adapters/storage-process.js');
  return () => rmSync(folder, { recursive: true });
});

function ask(child: ChildProcess, job: Job): Promise<number[]> {
  return new Promise((resolve, reject) => {
    const fail = (code: number | null): void => reject(new Error(`The process ended with code ${code}.`));
    child.once('exit', fail).once('message', (numbers: number[]) => {
      child.off('exit', fail);
      resolve(numbers);
    });
    child.send(job);
  });
}

/** Resolves once the process answers, so that start-up cannot keep two of them from racing. */
async function start(): Promise<ChildProcess> {
  const child = fork(script, { execArgv: [] });
  onTestFinished(() => void child.kill());
  await ask(child, { task: 'increment', path: ':memory:', count: 1 });
  return child;
}

async function race(children: readonly ChildProcess[], job: Job): Promise<number[]> {
  const answers = await Promise.all(children.map((child) => ask(child, job)));
  return answers.flat().sort((a, b) => a - b);
}

const oneTo = (last: number): number[] => Array.from({ length: last }, (_, n) => n + 1);

describe('processes that share a file', () => {
  it('create it at the same moment', async () => {
    const children = await Promise.all([start(), start(), start()]);
    for (let round = 0; round < 20; round++) {
      expect(await race(children, { task: 'increment', path: tempDatabasePath(), count: 1 })).toEqual([1, 2, 3]);
    }
  });

  it('lose no conditional write', async () => {
    const children = await Promise.all([start(), start()]);
    expect(await race(children, { task: 'increment', path: tempDatabasePath(), count: 500 })).toEqual(oneTo(1000));
  });

  it('take each message once', async () => {
    const path = tempDatabasePath();
    const queue = new SqliteQueue<number>(tempDatabase(path), 'work', Date);
    for (const message of oneTo(400)) await queue.send(message);
    const children = await Promise.all([start(), start()]);
    expect(await race(children, { task: 'consume', path, count: 400 })).toEqual(oneTo(400));
    expect(tempDatabase(path).all('SELECT * FROM queue_messages')).toEqual([]);
  });

  it('find what a killed process had written', async () => {
    const path = tempDatabasePath();
    const child = await start();
    await ask(child, { task: 'increment', path, count: 20 });
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect(await new SqliteTable(tempDatabase(path), Date).query('p', { limit: 2 })).toMatchObject([{ value: 20 }]);
  });
});
