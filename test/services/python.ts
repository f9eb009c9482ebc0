import { join } from 'node:path';
import { installedOnce, runnerThat } from './install.js';

const pythonIn = (environment: string): string => join(environment, 'bin', 'python');

/** A Python that has these packages, installed on first use. */
export async function pythonWith(name: string, version: string, packages: readonly string[]): Promise<string> {
  const run = runnerThat(`installs ${name}`);
  const environment = await installedOnce(name, version, async (into) => {
    await run(into, 'python3', ['-m', 'venv', into]);
    await run(into, pythonIn(into), ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...packages]);
  });
  return pythonIn(environment);
}
