import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ConsoleFiles } from '../api/api.js';

/** The console that Vite built into `folder`. Nothing is read until a browser asks. */
export function consoleFiles(folder: URL, { gzip }: Pick<ConsoleFiles, 'gzip'>): ConsoleFiles {
  const assets = join(fileURLToPath(folder), 'assets');
  return {
    gzip,
    page: () => readFile(new URL('index.html', folder), 'utf8').catch(unlessMissing),
    asset: async (name) => {
      // The name is the caller's text, so only one that the folder lists is opened.
      const names = await readdir(assets).catch(unlessMissing);
      return names?.includes(name) ? readFile(join(assets, name), 'utf8').catch(unlessMissing) : undefined;
    },
  };
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
