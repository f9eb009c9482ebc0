import { expect, it } from 'vitest';
import { testCli } from '../support/run-cli.js';

it('explains a dry run beside its result, and counts no use', async () => {
  const somni = testCli();
  const trigger = JSON.stringify({ tool: 'sql', when: [{ has: 'drop' }] });
  const { id } = await somni.json(['notes', 'add', 'Keep the revenue table.', '--trigger', trigger]);

  const injected = await somni.run(['inject', 'Revenues', '--dry-run', '--explain']);
  expect(injected.stdout).toMatch(/Keep the revenue table\.\n<\/[\w-]+>$/);
  expect(injected.stderr).toContain('Shares the word “Revenues” with the task.');
  const checked = await somni.run(['check', 'sql', 'drop it', '--dry-run', '--explain']);
  expect(checked).toMatchObject({ code: 5, stderr: expect.stringContaining('In this call, the input has “drop”.') });
  expect(injected.stderr + checked.stderr).not.toContain('somni why');
  expect(await somni.ok(['notes', 'show', id])).toContain('not offered');
});
