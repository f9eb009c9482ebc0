import { openDatabase } from '../adapters/local/database.js';
import { SqliteBlobs } from '../adapters/local/sqlite-blobs.js';
import { SqliteIndex } from '../adapters/local/sqlite-index.js';
import { SqliteQueue } from '../adapters/local/sqlite-queue.js';
import { SqliteRawLog } from '../adapters/local/sqlite-raw-log.js';
import { SqliteTable } from '../adapters/local/sqlite-table.js';
import { PortFault } from '../memory/errors.js';
import type { Clock } from '../memory/ports/clock.js';
import type { DreamTicket, Ports } from '../memory/ports/index.js';
import type { Logger } from '../memory/ports/logger.js';
import type { Config } from './config.js';
import { openEmbedder } from './embedder.js';
import { filesOf } from './folder-files.js';
import { openModel } from './model.js';

export interface LocalPorts {
  readonly ports: Ports;
  purgeExpired(): void;
  close(): void;
}

export function openLocalPorts(config: Config, logger: Logger, clock: Clock = { now: Date.now }): LocalPorts {
  const files = filesOf(config.dataFolder);
  const main = openDatabase(files.main);
  const search = openDatabase(files.index);
  const keys = openDatabase(files.sealingKeys);
  const table = new SqliteTable(main, clock);
  const rawLog = new SqliteRawLog(main, clock, config.rawLogDays);
  const index = new SqliteIndex(search);
  const purgeExpired = (): void => {
    table.purgeExpired();
    rawLog.purgeExpired();
  };
  const scrub = async (): Promise<void> => {
    // An expired row is absent to reads, so no erasure can find it.
    purgeExpired();
    index.scrub();
    if (![main, keys, search].every((database) => database.scrub())) {
      throw new PortFault('Another process is using the data folder, so its files were not rewritten.', true);
    }
  };
  return {
    ports: {
      table,
      sealingKeys: new SqliteTable(keys, clock),
      blobs: new SqliteBlobs(main),
      rawLog,
      dreamQueue: new SqliteQueue<DreamTicket>(main, 'dreams', clock),
      index,
      scrub,
      embedder: config.embedder && openEmbedder(config.embedder, logger),
      model: openModel(config.model),
      clock,
      logger,
    },
    purgeExpired,
    close: () => {
      for (const database of [main, keys, search]) database.close();
    },
  };
}
