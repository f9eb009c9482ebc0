// Counts what one session costs in billed calls, for docs/aws-costs.md: tsx test/infra/count-usage.ts [LOGS.jsonl]

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callerOf } from '../../bench/harness/in-process.js';
import { type Dream, isFinished } from '../../lib/memory/dream/dream.js';
import type { Blobs } from '../../lib/memory/ports/blobs.js';
import { type Key, keyOf, type Range, type Table, type Write } from '../../lib/memory/ports/table.js';
import { readConfig } from '../../lib/runtime/config.js';
import { openLocal } from '../../lib/runtime/local.js';

const SESSIONS = 1000;
const SESSIONS_A_DREAM = 100;
const USERS = 200;
/** The adapter's own attributes. */
const ROW_OVERHEAD_BYTES = 80;

const totals: Record<string, Record<string, number>> = {};
let phase = '';

function count(what: string, amount: number): void {
  const row = totals[phase] ?? {};
  totals[phase] = { ...row, [what]: (row[what] ?? 0) + amount };
}

function bytesOf(row?: Key & { value?: unknown }): number {
  if (!row) return 0;
  return ROW_OVERHEAD_BYTES + Buffer.byteLength(`${row.partition}${row.sort}${JSON.stringify(row.value)}`);
}

const units = (bytes: number, unitBytes: number): number => Math.max(1, Math.ceil(bytes / unitBytes));

/** DynamoDB bills a consistent read by 4 KB and a write by 1 KB, twice in a transaction. */
function metered(table: Table): Table {
  return {
    async get<Value>(keys: readonly Key[]) {
      const rows = await table.get<Value>(keys);
      for (const row of rows) count('read units', units(bytesOf(row), 4096));
      return rows;
    },
    async query<Value>(partition: string, range: Range) {
      const rows = await table.query<Value>(partition, range);
      count(
        'read units',
        units(
          rows.reduce((sum, row) => sum + bytesOf(row), 0),
          4096,
        ),
      );
      return rows;
    },
    async transact(writes: readonly Write[]) {
      const before = await table.get(writes.map(keyOf));
      for (const [position, write] of writes.entries()) {
        const old = bytesOf(before[position]);
        const next = 'put' in write ? bytesOf({ ...write.put, value: write.value }) : 0;
        count('write units', units(Math.max(old, next), 1024) * (writes.length > 1 ? 2 : 1));
        if (!('check' in write)) count('table bytes', next - old);
      }
      return table.transact(writes);
    },
  };
}

function meteredBlobs(blobs: Blobs): Blobs {
  return {
    put: (name, bytes) => blobs.put(name, bytes).finally(() => count('S3 puts', 1)),
    get: (name) => blobs.get(name).finally(() => count('S3 gets', 1)),
    delete: (name) => blobs.delete(name),
    purge: (prefix) => blobs.purge(prefix),
  };
}

const folder = mkdtempSync(join(tmpdir(), 'somni-usage-'));
const somni = openLocal(readConfig({ SOMNI_DATA: folder, SOMNI_EMBEDDER: 'none' }), {
  logger: { ...console, info: () => undefined },
  adapt: (ports) => ({
    ...ports,
    table: metered(ports.table),
    sealingKeys: metered(ports.sealingKeys),
    blobs: meteredBlobs(ports.blobs),
  }),
});

const call = callerOf(somni);

const lines = readFileSync(process.argv[2] ?? 'examples/week.jsonl', 'utf8')
  .trim()
  .split('\n');
const { key } = await call<{ key: string }>('POST', '/v1/keys', { role: 'agent' });
const asAgent = (path: string, body: object) => call('POST', path, body, key);
for (let number = 0; number < SESSIONS; number++) {
  const events: Record<string, string>[] = JSON.parse(lines[number % lines.length] as string).events;
  const who = { user: `u${Math.floor(number / 3) % USERS}`, session: `s${number}` };
  const task = `${events.find(({ type }) => type === 'user')?.text} (case ${number})`;
  phase = '2 injections';
  for (const _turn of [1, 2]) await asAgent('/v1/inject', { ...who, task });
  phase = '3 checks';
  const { tool = 'search', input = {} } = events.find(({ type }) => type === 'tool_call') ?? {};
  for (const _turn of [1, 2, 3]) await asAgent('/v1/check', { ...who, tool, input });
  phase = 'capture, sanitize, index';
  // Moved in time and given a line of its own, so that no copy is skipped as a duplicate.
  const at = new Date(Date.now() - (SESSIONS - number) * 60_000).toISOString();
  await asAgent('/v1/logs', {
    ...who,
    events: [...events, { type: 'assistant', text: `Closed case ${number}.` }].map((event) => ({ ...event, at })),
  });
  if ((number + 1) % SESSIONS_A_DREAM > 0) continue;
  phase = 'dream';
  const { id } = await call<Dream>('POST', '/v1/dreams', {});
  while (!isFinished(await call<Dream>('GET', `/v1/dreams/${id}`))) await sleep(500);
}
await somni.close();
rmSync(folder, { recursive: true });

const perSession = (row: Record<string, number>): object =>
  Object.fromEntries(Object.entries(row).map(([what, total]) => [what, Number((total / SESSIONS).toFixed(1))]));
console.table(
  Object.fromEntries(
    Object.entries(totals)
      .filter(([name]) => name)
      .map(([name, row]) => [name, perSession(row)]),
  ),
);
