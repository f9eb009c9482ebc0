import { join } from 'node:path';
import { condaInstall, installedOnce } from './install.js';

const RUNNING = Number.parseInt(process.versions.node, 10);

/** The path of a Node of this major version: the running one, or else conda-forge's, installed on first use. */
export async function nodeOf(major: number): Promise<string> {
  if (RUNNING === major) return process.execPath;
  const folder = await installedOnce('node', `${major}`, (into) => condaInstall(into, `nodejs=${major}`));
  return join(folder, 'env/bin/node');
}

export function nodeAtLeast(major: number): Promise<string> {
  return nodeOf(Math.max(RUNNING, major));
}
