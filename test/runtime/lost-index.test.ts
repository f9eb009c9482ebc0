import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { dropIndex } from '../../lib/runtime/rebuild-index.js';
import { testCli } from '../support/run-cli.js';

it('names a command that brings a lost index back for every tenant', { timeout: 180_000 }, async () => {
  const cli = testCli();
  const { key } = await cli.json(['keys', 'create', '--role', 'reviewer', '--tenant', 'other']);
  const asOther = async (words) => {
    const server = await cli.serve();
    const said = await cli.ok(words, { env: { ...server.env, SOMNI_API_KEY: key } });
    await server.stop();
    return said;
  };
  await asOther(['notes', 'add', 'The warehouse is in Leeds.']);
  for (const ending of ['', '-wal', '-shm']) rmSync(join(cli.data, `index.db${ending}`), { force: true });

  const { stderr } = await cli.run(['notes']);
  const [, remedy] = stderr.match(/index\.db is missing.*`somni (.+)`/);
  await cli.ok(remedy.split(' '));

  expect(await asOther(['inject', 'Where is the warehouse?'])).toContain('Leeds');
});

it.each([
  ['was deleted', (data) => rmSync(join(data, 'index.db'))],
  ['was emptied', (data) => writeFileSync(join(data, 'index.db'), '')],
  ['was dropped by a rebuild that died', dropIndex],
])('warns at every start of an index that %s, until it is built again', async (_, lose) => {
  const cli = testCli();
  await cli.ok(['notes', 'add', 'The warehouse is in Leeds.']);
  lose(cli.data);
  for (const _ of ['once', 'again']) expect((await cli.run(['notes'])).stderr).toContain('somni reindex --recreate');

  expect(await cli.run(['reindex', '--recreate'])).toMatchObject({ code: 0, stderr: '' });
  const { stdout, stderr } = await cli.run(['inject', 'Where is the warehouse?']);
  expect(stdout).toContain('Leeds');
  expect(stderr).not.toContain('index.db');
});

it('does not take an emptied somni.db for a new folder', async () => {
  const cli = testCli();
  expect((await cli.run(['notes', 'add', 'The warehouse is in Leeds.'])).stderr).not.toContain('warning');
  writeFileSync(join(cli.data, 'somni.db'), '');
  expect((await cli.run(['notes'])).stderr).toMatch(/somni\.db is missing or empty.*somni restore/);
});

it('keeps the index when the data cannot be opened, and does not call that whole', async () => {
  const cli = testCli();
  await cli.ok(['notes', 'add', 'The warehouse is in Leeds.']);
  const index = readFileSync(join(cli.data, 'index.db'));
  writeFileSync(join(cli.data, 'somni.db'), 'No database. '.repeat(99));

  const { code, stderr } = await cli.run(['reindex', '--recreate']);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/somni restore`\.\n$/) });
  expect(readFileSync(join(cli.data, 'index.db')).equals(index)).toBe(true);
});
