import { resolve } from 'node:path';
import { messageOf } from '../memory/errors.js';
import type { Logger } from '../memory/ports/logger.js';
import type { Config } from '../runtime/config.js';
import { createStderrLogger } from '../runtime/stderr-logger.js';
import { quietAwsSdk } from './aws/quiet.js';
import { UsageError } from './errors.js';
import { say } from './terminal.js';

export const logger: Logger = createStderrLogger((line) => say(line.trimEnd()));

/** The environment's settings. A folder that is named on the command line wins over a server. */
export async function readSettings(data: string | undefined): Promise<Config> {
  quietAwsSdk();
  const { readConfig } = await import('../runtime/config.js');
  try {
    const config = readConfig(data === undefined ? process.env : { ...process.env, SOMNI_DATA: data, SOMNI_URL: '' });
    return { ...config, dataFolder: resolve(config.dataFolder) };
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

/** For a command that works on the files themselves. */
export async function readFolderSettings(data: string | undefined): Promise<Config> {
  const config = await readSettings(data);
  if (config.url) throw new UsageError("This works on a folder, not through SOMNI_URL. Name the server's with --data.");
  return config;
}

export function requireKey(key: string | undefined): string {
  if (!key) throw new UsageError('SOMNI_URL needs SOMNI_API_KEY. `somni serve` prints where its admin key is.');
  return key;
}
