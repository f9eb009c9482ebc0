import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { baseUrl } from '../../client/http.js';
import { hashKey } from '../../memory/scope.js';

/** What `somni connect` writes into the hooks' command. */
export interface HookOptions {
  readonly data?: string;
  readonly space?: string;
  readonly user?: string;
}

/** The memory that the hooks use. It is chosen as the command chooses, without loading all of the configuration. */
export interface Target extends HookOptions {
  readonly dataFolder: string;
  readonly url?: string;
  readonly logFile: string;
  /** One for each server, and one for the folder itself, so that what waits for one never goes to another. */
  readonly stateFolder: string;
}

export function targetOf({ data, space, user }: HookOptions): Target {
  const dataFolder = resolve(data ?? (process.env.SOMNI_DATA || envPaths('somni', { suffix: '' }).data));
  const url = data === undefined ? baseUrl(process.env.SOMNI_URL ?? '') || undefined : undefined;
  const own = join(dataFolder, 'claude-code');
  const stateFolder = join(own, url ? `server-${hashKey(url).slice(0, 12)}` : 'local');
  return { data, space, user, dataFolder, url, logFile: join(own, 'hooks.log'), stateFolder };
}

export function argumentsOf({ data, space, user }: HookOptions): string[] {
  return Object.entries({ data, space, user }).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
}

export function optionsOf(words: readonly string[]): HookOptions {
  const found = words.map((word) => /^--(data|space|user)=(.+)$/s.exec(word));
  return Object.fromEntries(found.flatMap((match) => (match ? [match.slice(1)] : [])));
}
