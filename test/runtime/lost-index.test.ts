import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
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
