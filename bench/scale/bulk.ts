import type { Database } from '../../lib/adapters/local/database.js';
import { SqliteBlobs } from '../../lib/adapters/local/sqlite-blobs.js';
import { SqliteTable } from '../../lib/adapters/local/sqlite-table.js';
import type { Principal } from '../../lib/memory/govern/access.js';
import type { Memory } from '../../lib/memory/memory.js';
import { readConfig } from '../../lib/runtime/config.js';
import { openLocal } from '../../lib/runtime/local.js';
import { createStderrLogger } from '../../lib/runtime/stderr-logger.js';
import { dreamAll } from '../harness/dream-all.js';
import { callerOf } from '../harness/in-process.js';
import type { Server } from '../harness/server.js';
import { openBulkDatabase } from '../large/store-notes.js';

export const SPACE = 'scale';
export const TENANT = 'default';
export const ADMIN: Principal = { id: 'admin', tenant: TENANT, role: 'admin' };

/** The default cap is 50,000 notes. A space that is meant to hold more says so, or its first dream archives the rest. */
const POLICY = { maxNotes: 200_000 };

/** A folder that is open in this process, with its table and blobs on one connection that never waits for the disk. */
export interface Bulk {
  readonly memory: Memory;
  readonly database: Database;
  readonly call: Server['call'];
}

/** Fills a folder faster than a server would. A dream ends it, so that no later one has the filling to catch up on. */
export async function inBulk(folder: string, fill: (bulk: Bulk) => Promise<void>): Promise<void> {
  const database = openBulkDatabase(folder);
  const somni = openLocal(readConfig({ ...process.env, SOMNI_DATA: folder }), {
    logger: { ...createStderrLogger(), info: () => undefined },
    adapt: (ports) => ({ ...ports, table: new SqliteTable(database, ports.clock), blobs: new SqliteBlobs(database) }),
  });
  const call = callerOf(somni);
  try {
    await call('PATCH', `/v1/spaces/${SPACE}`, POLICY);
    await fill({ memory: somni.memory, database, call });
    await dreamAll({ call }, SPACE);
  } finally {
    await somni.close();
    database.close();
  }
}
