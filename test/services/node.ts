import { join } from 'node:path';
import { condaInstall, installedOnce } from './install.js';

/** The path of a Node of at least this major version: the running one, or else conda-forge's, installed on first use. */
export async function nodeAtLeast(major: number): Promise<string> {
  if (Number.parseInt(process.versions.node, 10) >= major) return process.execPath;
  const folder = await installedOnce('node', `${major}`, (into) => condaInstall(into, `nodejs=${major}`));
  return join(folder, 'env/bin/node');
}
