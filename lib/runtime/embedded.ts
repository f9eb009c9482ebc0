import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Fetch, Somni, type SomniOptions } from '../client/index.js';
import { readConfig } from './config.js';
import { type LocalSomni, openLocal } from './local.js';
import { createStderrLogger } from './stderr-logger.js';
import { readyOrLate } from './warm-up.js';

const CLOSED = { code: 'closed', detail: 'This memory was closed. Open it again with openSomni().' };

export interface EmbeddedOptions extends Omit<SomniOptions, 'url' | 'key' | 'fetch'> {
  /** The data folder. Default: `SOMNI_DATA`, or else the usual one for user data. */
  readonly data?: string;
  /** The settings that `somni serve` reads, such as `SOMNI_MODEL`. Default: `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /**
   * With `background`, the default, a child process dreams once a space has gone quiet, as a server's does.
   * With `on-request`, this process dreams when `dream()` is called.
   */
  readonly dreams?: 'background' | 'on-request';
}

/** The memory inside this process, behind the client's interface. Call `close()` to let the process end. */
export async function openSomni({
  data,
  env = process.env,
  dreams = 'background',
  ...options
}: EmbeddedOptions = {}): Promise<Somni> {
  if (data === '') throw new TypeError('data: must not be empty.');
  const config = readConfig({ ...env, SOMNI_URL: '', SOMNI_API_KEY: '', ...(data && { SOMNI_DATA: data }) });
  const dataFolder = resolve(config.dataFolder);
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const { logger: told = console } = options;
  const logger = { ...createStderrLogger((line) => told.warn(line.trimEnd())), info: () => undefined };
  const local = openLocal({ ...config, dataFolder, rateLimit: Number.MAX_SAFE_INTEGER }, { logger, dreams });
  try {
    const somni = new EmbeddedSomni(local, options);
    await readyOrLate(local);
    return somni;
  } catch (error) {
    await local.close();
    throw error;
  }
}

class EmbeddedSomni extends Somni {
  private closing: Promise<boolean> | undefined;
  private readonly closeFolder: () => Promise<void>;

  constructor(local: LocalSomni, options: SomniOptions) {
    let isOpen = true;
    const fetch: Fetch = async (url, init) =>
      isOpen ? local.fetch(new Request(url, init)) : Response.json(CLOSED, { status: 410 });
    super({ ...options, url: 'http://embedded', key: local.adminKey, fetch });
    this.closeFolder = () => {
      isOpen = false;
      return local.close();
    };
  }

  override close(timeoutMs?: number): Promise<boolean> {
    this.closing ??= super.close(timeoutMs).finally(this.closeFolder);
    return this.closing;
  }
}
