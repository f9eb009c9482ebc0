import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { baseUrl } from '../client/http.js';
import type { Logger } from '../memory/ports/logger.js';
import type { Config } from '../runtime/config.js';
import type { LocalSomni } from '../runtime/local.js';
import { ApiClient, type Transport } from './api-client.js';
import { holdsData, prepareFolder } from './data-folder.js';
import { CommandError, causeOf } from './errors.js';
import type { CommonOptions } from './options.js';
import { interruption } from './process.js';
import { logger, readSettings, requireKey } from './settings.js';
import { say } from './terminal.js';

export interface Connection {
  readonly api: ApiClient;
  /** Present on a folder, where this process does the work that a server does by itself. */
  readonly local?: Pick<LocalSomni, 'ready' | 'finishIndexing'>;
}

/** Only `create` starts a memory in a folder that holds none. */
export type Intent = 'create' | 'dry-run' | 'use';

type Work = (connection: Connection) => Promise<void>;

/** Runs `work` against the server or the folder that the user chose. */
export async function withSomni({ data }: CommonOptions, intent: Intent, work: Work): Promise<void> {
  const config = await readSettings(data);
  const { url, dataFolder } = config;
  if (url) return work({ api: serverClient(new URL(url), config.apiKey) });
  if (holdsData(dataFolder) || intent === 'create') return withFolder(config, work);
  if (intent === 'use') {
    if (data !== undefined && !existsSync(dataFolder)) {
      throw new CommandError(`There is no folder ${dataFolder}. Check --data, or start one with \`somni ingest\`.`);
    }
    say(`${dataFolder} holds no data yet. Start with \`somni ingest\`, or name another folder with --data.`);
  }
  return inScratchFolder({ ...config, embedder: undefined }, (scratch) => withFolder(scratch, work));
}

/** Gives `work` the settings for an empty folder that is removed afterwards. */
export async function inScratchFolder<Result>(
  config: Config,
  work: (scratch: Config) => Promise<Result>,
): Promise<Result> {
  const dataFolder = mkdtempSync(join(tmpdir(), 'somni-'));
  try {
    return await work({ ...config, dataFolder });
  } finally {
    // Windows keeps a database's file until the process ends, and a stray temporary folder is no failure.
    if (process.platform !== 'win32') rmSync(dataFolder, { recursive: true, force: true });
  }
}

export async function withFolder(config: Config, work: Work, log: Logger = logger): Promise<void> {
  prepareFolder(config.dataFolder);
  const { openLocal } = await import('../runtime/local.js');
  const local = openLocal(config, { logger: log });
  const transport: Transport = (path, init) => local.fetch(new Request(`http://localhost${path}`, init));
  try {
    await work({ api: new ApiClient(transport, local.adminKey), local });
  } finally {
    await local.close();
  }
}

export function serverClient({ origin, pathname }: URL, key: string | undefined): ApiClient {
  const base = baseUrl(origin + pathname);
  const transport: Transport = (path, init) =>
    // A signal for each request, as fetch leaves its listener on the one that it is given.
    fetch(base + path, { ...init, signal: AbortSignal.any([interruption]) }).catch((error: Error) => {
      interruption.throwIfAborted();
      const cause = causeOf(error.cause ?? error).split('\n')[0];
      throw new CommandError(`Cannot reach ${base}: ${cause}. Start it with \`somni serve\`, or check SOMNI_URL.`);
    });
  return new ApiClient(transport, requireKey(key));
}
