import { once } from 'node:events';
import type { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { LRUCache } from 'lru-cache';
import type { Logger } from '../memory/ports/logger.js';
import { folderAdminKey } from './admin-key.js';
import type { Config } from './config.js';
import { openLocal } from './local.js';
import { loopbackFor, newLinkToken, signsIn } from './sign-in-link.js';
import { readyOrLate } from './warm-up.js';

const DRAIN_MS = 10_000;
const DRAIN_SWEEP_MS = 100;
/** Longer than clients and proxies keep an idle connection. With Node's 5 s, a busy server drops some just as they are used. */
const KEEP_ALIVE_MS = 75_000;

export interface ServerOptions {
  readonly host: string;
  readonly port: number;
  /** Makes a token that stands for the admin key, on this machine and until the server stops. Default: false. */
  readonly signInLink?: boolean;
}

export interface RunningServer {
  readonly url: string;
  /** Where to open the console: a link that signs in, if one was asked for and the server listens on loopback. */
  readonly consoleUrl: string;
  /** Answers the requests that have begun, then stops. */
  close(): Promise<void>;
}

/** Serves a data folder. With no `config.apiKey`, the admin key is the one that the folder keeps. */
export async function startServer(
  config: Config,
  { host, port, signInLink }: ServerOptions,
  logger: Logger,
): Promise<RunningServer> {
  const apiKey = config.apiKey ?? folderAdminKey(config.dataFolder);
  const somni = openLocal(
    { ...config, apiKey },
    { logger: withoutRepeats(logger), dreams: 'background', isShared: true },
  );
  const token = signInLink ? newLinkToken() : undefined;
  const server = createAdaptorServer({
    fetch: (request, { incoming }) => {
      if (token && signsIn(token, incoming)) request.headers.set('authorization', `Bearer ${apiKey}`);
      return somni.fetch(request);
    },
  }) as Server;
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  try {
    await readyOrLate(somni);
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    await somni.close();
    throw error;
  }
  const bound = server.address() as AddressInfo;
  const urlAt = (address: string): string => `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
  const loopback = loopbackFor(bound.address);
  return {
    url: urlAt(bound.address),
    consoleUrl: `${urlAt(loopback ?? bound.address)}/${token && loopback ? `#/sign-in?key=${token}` : ''}`,
    close: async () => {
      const impatience = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      const sweep = setInterval(() => server.closeIdleConnections(), DRAIN_SWEEP_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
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
