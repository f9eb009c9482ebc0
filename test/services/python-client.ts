import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pythonWith } from './python.js';

export const PYTHON_CLIENT = join(import.meta.dirname, '../../clients/python');
const REQUIREMENTS = join(PYTHON_CLIENT, 'requirements-dev.txt');

/** A Python that has what the client and its tests need. */
export function clientPython(): Promise<string> {
  const pins = createHash('sha256').update(readFileSync(REQUIREMENTS)).digest('hex').slice(0, 12);
  return pythonWith('python-client', pins, ['-r', REQUIREMENTS]);
}
