import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../../lib/memory/ports/clock.js';
import { counted, type Figure, none, percentile, ratio } from '../../harness/figures.js';
import { megabytesOf } from '../../harness/processes.js';
import type { Server } from '../../harness/server.js';
import { Client, type Tenant } from '../client.js';
import { Logs, SPACE } from '../logs.js';
import { countLost } from '../lost.js';
import type { Case } from '../rig.js';

const CLIENTS = { loud: 40, quiet: 10 };
/** Each round is calm, and then the loud tenant's clients send this many requests at once, with no pause. */
const FLOOD_REQUESTS = 12;
const FLOOD_SHARE = 1 / 3;
const PAUSE_MS = 1500;
const LOGS_SOUGHT = 300;

type Name = keyof typeof CLIENTS;

interface Sample {
  readonly tenant: Name;
  readonly inFlood: boolean;
  readonly status: number;
  readonly hasRetryAfter: boolean;
  readonly ms: number;
}

/** Mixed traffic from two tenants, each with a dream a round. One of them floods the server in every round. */
export const traffic: Case = async (rig) => {
  const { seed, quick } = rig.effort;
  const [rounds, roundMs] = quick ? [1, 9 * SECOND] : [10, MINUTE];
  // However quick the machine, a short flood must be refused.
  const env = quick ? { SOMNI_RATE_LIMIT: '40' } : { SOMNI_EMBEDDER: '' };
  const folder = rig.folder();
  const server = await rig.serve(folder, { env });
  const tenants = { loud: await tenantOf(server, 'loud', seed), quiet: await tenantOf(server, 'quiet', seed + 1) };
  const clients = (['loud', 'quiet'] as const).flatMap((name) =>
    Array.from({ length: CLIENTS[name] }, (_, n) => ({
      name,
      client: new Client(server, tenants[name], seed + 7919 * n),
    })),
  );

  const samples: Sample[] = [];
  const phase = async (ms: number, inFlood: boolean): Promise<void> => {
    const end = performance.now() + ms;
    const keepSending = async (tenant: Name, client: Client, pauses: boolean): Promise<void> => {
      for (;;) {
        if (pauses) await sleep(client.pauseMs(PAUSE_MS));
        const start = performance.now();
        if (start >= end) return;
        const { status, headers } = await client.request();
        const wait = Number(headers['retry-after']);
        samples.push({ tenant, inFlood, status, hasRetryAfter: wait > 0, ms: performance.now() - start });
        if (wait > 0) await sleep(wait * SECOND);
      }
    };
    await Promise.all(
      clients.flatMap(({ name, client }) =>
        inFlood && name === 'loud'
          ? Array.from({ length: FLOOD_REQUESTS }, () => keepSending(name, client, false))
          : keepSending(name, client, true),
      ),
    );
  };
  const megabytes: number[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const { key } of Object.values(tenants)) await server.send('POST', '/v1/dreams', { space: SPACE }, key);
    await phase(roundMs * (1 - FLOOD_SHARE), false);
    await phase(roundMs * FLOOD_SHARE, true);
    megabytes.push(megabytesOf(server.pid, 'now'));
  }
  await server.stop();
  const loss = await lossOf(await rig.serve(folder), Object.values(tenants));
  return [...answerFigures(samples), ...(quick ? [] : loadFigures(samples, megabytes)), loss];
};

async function tenantOf(server: Server, tenant: Name, seed: number): Promise<Tenant> {
  const { key } = await server.call<{ key: string }>('POST', '/v1/keys', { tenant, role: 'reviewer' });
  return { key, logs: new Logs(seed), acknowledged: [] };
}

function answerFigures(samples: readonly Sample[]): Figure[] {
  const refused = samples.filter(({ status }) => status === 429);
  const failed = samples.filter(({ status }) => status >= 300 && status !== 429);
  return [
    { name: 'Requests', measured: counted(samples.length) },
    none('Answered with 5xx, or any other error but 429', failed.length),
    { name: 'Answered with 429', measured: counted(refused.length), target: 'some', met: refused.length > 0 },
    none('Of those, with no Retry-After', refused.filter(({ hasRetryAfter }) => !hasRetryAfter).length),
    none('Of those, to the quiet tenant', refused.filter(({ tenant }) => tenant === 'quiet').length),
  ];
}

function loadFigures(samples: readonly Sample[], megabytes: readonly number[]): Figure[] {
  const p95 = (name: Name, flood: boolean): number =>
    percentile(
      samples.flatMap(({ tenant, inFlood, status, ms }) =>
        tenant === name && inFlood === flood && status < 300 ? ms : [],
      ),
      95,
    );
  return [
    ratio("The quiet tenant's p95, in floods against between them", p95('quiet', true), p95('quiet', false), 'ms', 3),
    ratio("The loud tenant's", p95('loud', true), p95('loud', false), 'ms'),
    ratio(
      'Memory after the last round, against the third',
      megabytes.at(-1) as number,
      megabytes[2] as number,
      'MB',
      1.25,
    ),
    { name: 'Memory after each round', measured: `${megabytes.map((each) => each.toFixed(0)).join(', ')} MB` },
  ];
}

async function lossOf(server: Server, tenants: readonly Tenant[]): Promise<Figure> {
  let [sought, lost] = [0, 0];
  for (const { key, acknowledged } of tenants) {
    const step = Math.ceil(acknowledged.length / LOGS_SOUGHT);
    const some = acknowledged.filter((_, n) => n % step === 0);
    sought += some.length;
    lost += await countLost(server, some, key);
  }
  return none(`Logs lost or doubled, of ${counted(sought)} sought`, lost);
}
