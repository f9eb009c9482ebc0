import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { tempDatabase, tempDatabasePath } from '../support/temp-database.js';

it('finishes a scrub while another process is moving the log into the file', async () => {
  const path = tempDatabasePath();
  const database = tempDatabase(path);
  database.exec('CREATE TABLE filler AS SELECT randomblob(100000) AS bytes');
  const other = fork(new URL('checkpoint-process.mjs', import.meta.url), [path], { execArgv: [] });
  onTestFinished(() => void other.kill());
  await once(other, 'message');

  const scrubs = Array.from({ length: 40 }, () => database.scrub());

  expect(scrubs).not.toContain(false);
});
