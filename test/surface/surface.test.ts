import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, it } from 'vitest';
import { openApiOf } from '../api/routes.js';
import { optional } from '../services/optional.js';
import { clientPython, PYTHON_CLIENT } from '../services/python-client.js';
import { testSomni } from '../support/test-somni.js';
import { expectKept } from './expect-kept.js';
import { apiSurface } from './readers/api.js';
import { errorsSurface } from './readers/errors.js';
import { mcpSurface } from './readers/mcp.js';
import { settingsSurface } from './readers/settings.js';
import { typescriptSurface } from './readers/typescript.js';
import { Surface } from './surface.js';

const python = await optional('Python 3.11 or later', clientPython);
const here = (path) => join(import.meta.dirname, path);
const kept = async (part, surface) => expectKept(await surface, here(`snapshot/${part}.txt`));

async function printedBy(program, args, env = {}) {
  const { stdout } = await promisify(execFile)(program, args, { env: { ...process.env, ...env } });
  return Surface.parse(stdout);
}

describe('the public surface is kept', () => {
  it('of the API', async () => kept('api', apiSurface((await openApiOf(testSomni())).document)));
  it('of the error codes', () => kept('errors', errorsSurface()));
  it('of MCP', () => kept('mcp', mcpSurface(testSomni())));
  it('of the command', () =>
    kept('command', printedBy(process.execPath, ['--import', 'tsx', here('readers/command.ts')])));
  it('of the settings', () => kept('settings', settingsSurface()));
  it('of the TypeScript packages', () => kept('typescript', typescriptSurface()));
  it.skipIf(!python)('of the Python package', () =>
    kept('python', printedBy(python, [here('readers/python.py')], { PYTHONPATH: join(PYTHON_CLIENT, 'src') })),
  );
});
