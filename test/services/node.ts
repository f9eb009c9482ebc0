import { join } from 'node:path';
import { installedOnce, runnerThat } from './install.js';

/** The path of a Node of at least this major version: the running one, or else conda-forge's, installed on first use. */
export async function nodeAtLeast(major: number): Promise<string> {
  if (Number.parseInt(process.versions.node, 10) >= major) return process.execPath;
  const run = runnerThat(`installs Node ${major}`);
  const folder = await installedOnce('node', `${major}`, (into) => {
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    return run(into, 'micromamba', ['create', '--yes', '--prefix', join(into, 'env'), ...channel, `nodejs=${major}`]);
  });
  return join(folder, 'env/bin/node');
}
