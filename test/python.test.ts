import { execFile } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { optional } from './services/optional.js';
import { clientPython, PYTHON_CLIENT } from './services/python-client.js';

const HUNG_MS = 600_000;

const python = await optional('Python 3.11 or later', clientPython);

/** What a tool printed, if it failed. */
function complaintsOf(command: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(String(python), ['-m', ...command.split(' ')], { cwd: PYTHON_CLIENT, timeout: HUNG_MS }, (error, stdout) =>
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
