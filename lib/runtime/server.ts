import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { LRUCache } from 'lru-cache';
import type { Logger } from '../memory/ports/logger.js';
import { folderAdminKey } from './admin-key.js';
import type { Config } from './config.js';
import { openLocal } from './local.js';
import { readyOrLate } from './warm-up.js';

const DRAIN_MS = 10_000;

export interface RunningServer {
  readonly url: string;
  /** Answers the requests that have begun, then stops. */
  close(): Promise<void>;
}

/** Serves a data folder. With no `config.apiKey`, the admin key is the one that the folder keeps. */
export async function startServer(
  config: Config,
  { host, port }: { readonly host: string; readonly port: number },
  logger: Logger,
): Promise<RunningServer> {
  const apiKey = config.apiKey ?? folderAdminKey(config.dataFolder);
  const somni = openLocal({ ...config, apiKey }, { logger: withoutRepeats(logger), dreams: 'background' });
  const server = createAdaptorServer({ fetch: somni.fetch }) as Server;
  try {
    await readyOrLate(somni);
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    await somni.close();
    throw error;
  }
  const address = server.address() as AddressInfo;
  return {
    url: `http://${address.family === 'IPv6' ? `[${address.address}]` : address.address}:${address.port}`,
    close: async () => {
      const impatience = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(impatience);
      await somni.close();
    },
  };
}

/** Both of a server's processes load the model, and a user needs to hear only once that it cannot be had. */
function withoutRepeats(logger: Logger): Logger {
  const said = new LRUCache<string, true>({ max: 1000 });
  const warn: Logger['warn'] = (message, fields) => {
    const line = JSON.stringify([message, fields]);
    if (!said.has(line)) logger.warn(message, fields);
    said.set(line, true);
  };
  return { info: logger.info.bind(logger), error: logger.error.bind(logger), warn };
}
