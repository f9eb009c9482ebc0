import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { filesHolding } from '../../capture/fixtures.js';
import { testCli } from '../../support/run-cli.js';
import { ANA, MARKER, shopLogs } from './fixture.js';

it('`somni erase` asks first, erases, and prints its receipt again', async () => {
  const somni = testCli();
  const file = join(somni.home, 'logs.json');
  writeFileSync(file, JSON.stringify(shopLogs()));
  await somni.ok(['ingest', file]);
  await somni.ok(['dream']);

  expect(await somni.run(['erase', '--user', ANA])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--yes'),
  });
  expect(filesHolding(somni.data, MARKER)).not.toEqual([]);

  const printed = await somni.ok(['erase', '--user', ANA, '--yes']);
  expect(printed).toMatch(/^Erased 4 sessions and \d notes\. Judged 1 other note again\./);
  expect(filesHolding(somni.data, MARKER)).toEqual([]);
  expect(await somni.ok(['erase', '--receipt', /j_\w+/.exec(printed)[0]])).toBe(printed);
});

it.each(['.', '..'])('`somni erase` erases the session %j, which no URL can name', async (session) => {
  const somni = testCli();
  const logs = [session, 'kept'].map((id) => ({
    session: id,
    events: [{ type: 'user', text: 'We ship on Fridays.' }],
  }));
  await somni.ok(['ingest'], { input: JSON.stringify(logs) });
  expect(await somni.ok(['erase', '--session', session, '--yes'])).toMatch(/^Erased 1 session/);
  expect((await somni.json(['sessions'])).items).toMatchObject([{ session: 'kept' }]);
});
