import { execFile } from 'node:child_process';
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { FUNCTIONS } from '../../lib/runtime/aws/contract.js';
import { inProject } from '../support/run-cli.js';
import { tempFolder } from '../support/temp-folder.js';

const INVOKE = `
  const { handler } = await import('./index.mjs');
  const context = { invokedFunctionArn: 'arn', getRemainingTimeInMillis: () => 60000 };
  await handler({ Records: [] }, context).then(JSON.stringify, (error) => error.message).then(console.log);`;

it.each(FUNCTIONS)('the bundle of %s runs with no other file, and names a variable that it lacks', async (name) => {
  const cwd = tempFolder();
  expect(readdirSync(inProject(`dist/bundles/${name}`))).toEqual(
    name === 'api' ? ['console', 'index.mjs'] : ['index.mjs'],
  );
  copyFileSync(inProject(`dist/bundles/${name}/index.mjs`), join(cwd, 'index.mjs'));
  const env = { AWS_REGION: 'us-east-1', AWS_ENDPOINT_URL: 'http://127.0.0.1:1', AWS_EC2_METADATA_DISABLED: 'true' };
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', INVOKE], { cwd, env });
  expect(stdout).toMatch(/needs the variable SOMNI_[A-Z_]+/);
});
