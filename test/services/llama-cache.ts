import { installedOnce, runnerThat } from './install.js';

export function cached(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  return installedOnce('llama', name, fill);
}

export const run = runnerThat('sets up the local model');
