import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cache } from '../cache.js';
import { freePort, type Stage } from '../stage.js';
import type { Installed } from '../system.js';

const PACKAGES = { name: 'postgres', conda: { postgresql: '18.6', pgvector: '0.8.1' } };

const SETTINGS = [
  'listen_addresses=127.0.0.1',
  'unix_socket_directories=',
  'shared_buffers=512MB',
  'work_mem=64MB',
  // Without it an HNSW scan ends at 40 rows, before the filter by user, and the budget stays half empty.
  'hnsw.iterative_scan=strict_order',
  // Loads faster, and has no bearing on a search.
  'synchronous_commit=off',
];

/** PostgreSQL with pgvector. `start` gives its connection string. */
export async function installPostgres(cache: Cache): Promise<Installed> {
  const bin = await cache.environment(PACKAGES);
  return { versions: PACKAGES.conda, start: (stage) => start(bin, stage) };
}

async function start(bin: string, stage: Stage): Promise<string> {
  const data = join(stage.folder, 'postgres');
  const port = await freePort();
  const program = (name: string, args: string[]) => ({ command: join(bin, name), args, unprivileged: true });
  const passwordFile = join(stage.folder, 'password');
  writeFileSync(passwordFile, stage.key);
  const access = ['--username=bench', '--auth=scram-sha-256', `--pwfile=${passwordFile}`];
  await stage.run(program('initdb', ['-D', data, '--encoding=UTF8', '--no-sync', ...access]));
  await stage.startUntil(
    program('postgres', ['-D', data, '-p', port, ...SETTINGS.flatMap((setting) => ['-c', setting])]),
    ({ stderr }) => stderr.includes('ready to accept connections'),
  );
  return `postgresql://bench:${stage.key}@127.0.0.1:${port}/postgres`;
}
