import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { optional } from './services/optional.js';
import { pythonWith } from './services/python.js';

const PROJECT = join(import.meta.dirname, '../clients/python');
const REQUIREMENTS = join(PROJECT, 'requirements-dev.txt');
const HUNG_MS = 600_000;

const pins = createHash('sha256').update(readFileSync(REQUIREMENTS)).digest('hex').slice(0, 12);
const python = await optional('Python 3.11 or later', () => pythonWith('python-client', pins, ['-r', REQUIREMENTS]));

/** What a tool printed, if it failed. */
function complaintsOf(command: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(String(python), ['-m', ...command.split(' ')], { cwd: PROJECT, timeout: HUNG_MS }, (error, stdout) =>
      resolve(error ? `${stdout}${error.message}` : undefined),
    );
  });
}

describe.skipIf(!python)('the Python client', () => {
  it.each(['ruff check', 'ruff format --check', 'mypy --strict', 'pytest --quiet --tb=short'])(
    'passes %s',
    async (command) => expect(await complaintsOf(command)).toBeUndefined(),
    HUNG_MS,
  );
});
