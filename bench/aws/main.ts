// What logs, dreams and injections use on AWS, as counted in the rehearsal, and each function's size.
// Usage: npm run bench:aws -- DATA_DIR
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../lib/memory/collections.js';
import { type Document, synthesize } from '../../test/rehearsal/cloud/assembly.js';
import { startBackends } from '../../test/rehearsal/cloud/backends.js';
import { type Rehearsal, rehearse, STAGE } from '../../test/rehearsal/somni.js';
import { chargesOf, dollarsOf } from './bill.js';
import { bundleFigures } from './bundles.js';
import { metered, nameOf, roundTrips, type Traffic } from './meter.js';

const DREAMS = 5;
const LOGS_A_DREAM = 20;
const INJECTIONS = 100;
/** Long enough that calls made together overlap, and short of the time after which an answer is degraded. */
const TRACE_DELAY_MS = 150;
const PER = 1000;

/** Each of the `count` is one request to the API. */
function usageOf(parts: readonly Traffic[], count: number): Record<string, number> {
  const exchanges = parts.flatMap((part) => part.exchanges);
  const charges = chargesOf({ exchanges, invocations: parts.reduce((sum, part) => sum + part.invocations, 0) }, count);
  const megabytes = (bodies: Buffer[]): number => bodies.reduce((sum, { length }) => sum + length, 0) / 1e6;
  const totals: (readonly [string, number])[] = [
    ...[...groupBy(exchanges, ({ call }) => call.service)].map(
      ([name, calls]) => [`${name} calls`, calls.length] as const,
    ),
    ['MB sent', megabytes(exchanges.map(({ call }) => call.body))],
    ['MB received', megabytes(exchanges.map(({ reply }) => reply.body))],
    ...charges,
    ['dollars', dollarsOf(charges)],
  ];
  return Object.fromEntries(totals.map(([name, total]) => [name, Number(((total * PER) / count).toPrecision(3))]));
}

async function measure(rehearsal: Rehearsal, logs: readonly Document[]): Promise<void> {
  const post = async (path: string, body: Document, key = rehearsal.adminKey): Promise<Document> => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const response = await fetch(`${rehearsal.url}/v1/${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    const answer = (await response.json()) as Document;
    if (!response.ok || answer.degraded) throw new Error(`${path} failed or was degraded: ${JSON.stringify(answer)}`);
    return answer;
  };
  const settled = (path: string, bodies: readonly Document[], key?: string): Promise<Traffic> =>
    metered(rehearsal, async () => {
      for (const body of bodies) await post(path, body, key);
      await rehearsal.settle();
    });

  const sent = logs.slice(0, DREAMS * LOGS_A_DREAM);
  const [sending, dreaming]: Traffic[][] = [[], []];
  for (let start = 0; start < sent.length; start += LOGS_A_DREAM) {
    sending.push(await settled('logs', sent.slice(start, start + LOGS_A_DREAM)));
    dreaming.push(await settled('dreams', [{ space: sent[0].space }]));
  }
  const tasks = logs.slice(-INJECTIONS).map(({ space, user, session, events }) => {
    return { space, user, session, task: events.find(({ type }: Document) => type === 'user').text };
  });
  const { key } = await post('keys', { role: 'agent' });
  const injecting = await settled('inject', tasks, key);
  console.log(`For ${PER} logs, ${PER} dreams of ${LOGS_A_DREAM} sessions, and ${PER} injections:`);
  const usage = {
    logs: usageOf(sending, sent.length),
    dreams: usageOf(dreaming, DREAMS),
    injections: usageOf([injecting], tasks.length),
  };
  console.log(usage);

  const traces: string[] = [];
  for (const task of tasks) {
    const { exchanges } = await metered(rehearsal, () => post('inject', task, key), TRACE_DELAY_MS);
    traces.push(
      roundTrips(exchanges)
        .map((trip, n) => `\n  ${n + 1}. ${[...new Set(trip.map(nameOf))].sort().join(', ')}`)
        .join(''),
    );
  }
  for (const [trace, alike] of groupBy(traces, String))
    console.log(`The round trips of ${alike.length} injections:${trace}`);
}

const [dataDir] = process.argv.slice(2);
if (!dataDir) {
  console.error('usage: npm run bench:aws -- DATA_DIR');
  process.exit(2);
}

const rows = readFileSync(join(dataDir, 'tau.jsonl'), 'utf8').trim().split('\n');
console.table(bundleFigures());
const cleanUps: (() => unknown)[] = [];
try {
  const assembly = await synthesize({ stage: STAGE });
  cleanUps.push(assembly.remove);
  const backends = await startBackends();
  cleanUps.push(backends.stop);
  const rehearsal = await rehearse(assembly, backends);
  cleanUps.push(rehearsal.stop);
  await measure(
    rehearsal,
    rows.map((row) => JSON.parse(row).log),
  );
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
