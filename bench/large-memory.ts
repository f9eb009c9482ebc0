// Fills the space `large` of a data folder with generated notes, sessions, dreams and reviews.
// Usage: tsx bench/large-memory.ts FOLDER [NOTES]

import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Database } from '../lib/adapters/local/database.js';
import { SqliteTable } from '../lib/adapters/local/sqlite-table.js';
import { chunks } from '../lib/memory/collections.js';
import type { Dream } from '../lib/memory/dream/dream.js';
import { linkSources } from '../lib/memory/notes/sources.js';
import { DAY } from '../lib/memory/ports/clock.js';
import { sessionKey } from '../lib/memory/scope.js';
import { readConfig } from '../lib/runtime/config.js';
import { type LocalSomni, openLocal } from '../lib/runtime/local.js';
import { createStderrLogger } from '../lib/runtime/stderr-logger.js';
import { callerOf } from './harness/in-process.js';
import type { Server } from './harness/server.js';
import { contentOf } from './large/content.js';
import { Dice } from './large/dice.js';
import { type History, histories, SPACE, userName } from './large/notes.js';
import { type Log, longSession, sessionOf } from './large/sessions.js';
import { openBulkDatabase, storeNotes } from './large/store-notes.js';

const TENANT = 'default';
const DEFAULT_NOTES = 100_000;
const SPREAD_SESSIONS = 300;
/** The notes on a list's first page have their sessions, so that a reader can follow their quotes. */
const NEWEST_WITH_SESSIONS = 50;
const LONG_SESSION_EVENTS = 5000;
const DREAMS = 3;
const REVIEWS = 150;

type Call = Server['call'];
type Report = (step: string) => void;

/**
 * The space must be new. Search is by keyword only. Some hundred notes have the sessions that they quote; those of the
 * rest are not stored. Under 5,000 notes, there are fewer sessions, events and reviews too.
 */
export async function fillLargeMemory(
  folder: string,
  notes = DEFAULT_NOTES,
  report: Report = () => undefined,
): Promise<void> {
  if (!Number.isSafeInteger(notes) || notes < 1) throw new RangeError('NOTES must be a whole number from 1 up.');
  const config = readConfig({ SOMNI_DATA: folder, SOMNI_EMBEDDER: 'none' });
  const logger = { ...createStderrLogger(), info: () => undefined };
  const database = openBulkDatabase(config.dataFolder);
  const somni = openLocal(
    { ...config, rateLimit: Number.MAX_SAFE_INTEGER },
    { logger, adapt: (ports) => ({ ...ports, table: new SqliteTable(database, ports.clock) }) },
  );
  try {
    await fill(somni, database, notes, report);
  } finally {
    await somni.close();
    database.close();
  }
}

async function fill(somni: LocalSomni, database: Database, count: number, report: Report): Promise<void> {
  const { memory } = somni;
  const call = callerOf(somni);
  const ref = { tenant: TENANT, space: SPACE };
  const scaled = (full: number): number => Math.ceil(full * Math.min(1, count / LONG_SESSION_EVENTS));
  if ((await memory.dreams.list(ref, { limit: 1 })).items.length > 0) {
    throw new Error(`The space \`${SPACE}\` is already in use. Name another folder.`);
  }
  // The notes have no record of use, so under the default terms the first dream would demote a third of them.
  const policy = { maxNotes: Math.max(2 * count, DEFAULT_NOTES), demoteDays: 150, episodeDays: 180, holdout: 0.1 };
  await call('PATCH', `/v1/spaces/${SPACE}`, policy);
  const all = [...histories(count, Date.now(), `dream:${(await dream(call)).id}`)];
  await storeNotes(memory, database, ref.tenant, all);
  report(`Stored and indexed ${count} notes.`);

  const dice = new Dice(7_654_321);
  const stride = Math.ceil(count / scaled(SPREAD_SESSIONS));
  const quoted = all.filter((_, n) => n % stride === 0 || n >= count - scaled(NEWEST_WITH_SESSIONS));
  const latest = (versions: History) => versions.at(-1) ?? versions[0];
  const logs = quoted.flatMap((versions) => latest(versions).evidence.map((quote) => sessionOf(quote, dice)));
  for (const { id, version, evidence } of quoted.map(latest)) {
    const sessions = evidence.map(({ user, session }) => sessionKey({ ...ref, user, session }));
    await linkSources(memory.table, { tenant: ref.tenant, id, version }, sessions);
  }
  await call('POST', '/v1/logs', longSession(scaled(LONG_SESSION_EVENTS), Date.now() - 2 * DAY, dice));
  const nights = chunks(logs, Math.ceil(logs.length / (DREAMS + 0.2)));
  for (const [n, night] of nights.entries()) {
    await serve(call, night, dice);
    // The last few stay pending, so that a preview has something to show.
    if (n < DREAMS) report(`Dreamed over ${(await dream(call)).sessions.read} sessions.`);
  }
  await holdNotes(call, count, scaled(REVIEWS), dice);
  report(`Left ${scaled(REVIEWS)} notes waiting for review.`);
}

/** Sends the logs, some after asking for their context as an agent would. */
async function serve(call: Call, logs: readonly Log[], dice: Dice): Promise<void> {
  for (const { space, user, session, events } of logs.filter(() => dice.chance(40))) {
    await call('POST', '/v1/inject', { space, user, session, task: events[0]?.text });
  }
  await call('POST', '/v1/logs', logs);
}

/** In `review` mode, each note that an agent writes waits for a person. */
async function holdNotes(call: Call, firstSerial: number, count: number, dice: Dice): Promise<void> {
  const { key } = await call<{ key: string }>('POST', '/v1/keys', { role: 'agent', name: 'support agent' });
  await call('PATCH', `/v1/spaces/${SPACE}`, { mode: 'review' });
  for (let n = 0; n < count; n++) {
    const note = { space: SPACE, user: userName(dice), ...contentOf('fact', firstSerial + n, dice) };
    await call('POST', '/v1/notes', note, key);
  }
  await call('PATCH', `/v1/spaces/${SPACE}`, { mode: 'suggest' });
}

async function dream(call: Call): Promise<Dream> {
  const { id } = await call<Dream>('POST', '/v1/dreams', { space: SPACE });
  for (;;) {
    const dreamed = await call<Dream>('GET', `/v1/dreams/${id}`);
    if (dreamed.state === 'done') return dreamed;
    if (dreamed.state === 'failed') throw new Error(`Dream ${id} failed.`);
    await sleep(200);
  }
}

if (resolve(process.argv[1] ?? '') === fileURLToPath(import.meta.url)) {
  const [folder, notes = DEFAULT_NOTES] = process.argv.slice(2);
  try {
    if (!folder) throw new Error('usage: tsx bench/large-memory.ts FOLDER [NOTES]');
    await fillLargeMemory(folder, Number(notes), (step) => console.log(`${process.uptime().toFixed(0)} s: ${step}`));
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
  }
}
