import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SIGNATURE } from '../../lib/cli/transfer/markdown.js';
import { testCli } from '../support/run-cli.js';

const MEMORY = '# Memory\n\n## Café\n- Jars ship on Mondays.\n- Lids come from Oslo.\n';

it('a Markdown file becomes notes, once, however it was saved', async () => {
  const cli = testCli();
  const { api, env } = await cli.serve();
  const ingest = (...args) => cli.json(['ingest', ...args], { env });
  writeFileSync(join(cli.home, 'MEMORY.md'), MEMORY);
  expect(await cli.ok(['ingest', 'MEMORY.md', '--dry-run'], { env })).toContain('Would store 2 new unconfirmed notes');
  expect(await api.notes()).toEqual([]);

  expect((await ingest('MEMORY.md')).added).toHaveLength(2);
  expect(await api.notes({ tag: 'MEMORY.md' })).toMatchObject([{ trust: 'assistant' }, { trust: 'assistant' }]);
  expect((await api.inject('When do jars ship?')).context).toContain('[unconfirmed fact] Café: Jars ship on Mondays.');

  mkdirSync(join(cli.home, 'memory'));
  const saved = `\ufeff${MEMORY}- Labels are paper.\n`.replaceAll('\n', '\r\n');
  writeFileSync(join(cli.home, 'memory/windows.md'), Buffer.from(saved, 'utf16le'));
  writeFileSync(join(cli.home, 'memory/latin.md'), Buffer.from(MEMORY, 'latin1'));
  writeFileSync(join(cli.home, 'memory/page.md'), `${SIGNATURE}---\n# A note\n\nIts evidence.\n`);
  const again = await cli.run(['ingest', 'memory', '--format', 'markdown', '--verified', '--json'], { env });
  expect(again.code).toBe(3);
  expect(JSON.parse(again.stdout)).toMatchObject({
    added: [{ text: 'Café: Labels are paper.', status: 'verified' }],
    duplicates: 2,
    skipped: [{ reason: expect.stringContaining('not in UTF-8') }, { reason: expect.stringContaining('somni import') }],
  });
});

it('refuses to make notes of a README that a glob caught beside logs', async () => {
  const { code, stderr } = await testCli().run(['ingest', 'a.jsonl', 'README.md']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('README.md would become notes')]);
});
