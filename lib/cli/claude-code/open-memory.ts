import type { Logger } from '../../memory/ports/logger.js';
import type { Config } from '../../runtime/config.js';
import { type Connection, serverClient, withFolder } from '../connect.js';

/** As the command's `withSomni`, with the warnings going to the hooks' log. */
export function withMemory(
  config: Config,
  logger: Logger,
  work: (connection: Connection) => Promise<void>,
): Promise<void> {
  return config.url
    ? work({ api: serverClient(new URL(config.url), config.apiKey) })
    : withFolder(config, work, logger);
}
