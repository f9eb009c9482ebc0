import { expect } from 'vitest';
import { queueDream } from '../../../lib/memory/dream/request-dream.js';
import { runDream } from '../../../lib/memory/dream/run-dream.js';
import { scheduleDreams } from '../../../lib/memory/dream/schedule.js';
import { drainOutbox } from '../../../lib/memory/inject/indexer.js';
import { createMemory } from '../../../lib/memory/memory.js';
import { DAY, HOUR, isoTime } from '../../../lib/memory/ports/clock.js';
import { wordsOf } from '../../../lib/memory/sanitize/sanitizer.js';
import { ManualClock } from '../../support/manual-clock.js';
import { testSomni } from '../../support/test-somni.js';

export const SPACE = { tenant: 'default', space: 'default' };
const START = Date.UTC(2030, 0, 1, 12);

/** The midnight that ends this day, where day 0 is the first. */
export const endOfDay = (day) => isoTime(START + day * DAY + 12 * HOUR);

/** Counts the calls to the table, the blobs and the index, and the bytes that pass. */
function metered(port, cost) {
  const bytesOf = (value) => (value instanceof Uint8Array ? value.length : (JSON.stringify(value)?.length ?? 0));
  return new Proxy(port, {
    get: (target, name) =>
      typeof target[name] !== 'function'
        ? target[name]
        : async (...args) => {
            const result = await target[name](...args);
            cost.calls++;
            cost.bytes += [...args, result].reduce((sum, value) => sum + bytesOf(value), 0);
            return result;
          },
  });
}

/** A Somni whose clock starts at noon, and whose dreams run only when a test says so. */
export async function agingSomni(policy = {}, options = {}) {
  const clock = new ManualClock();
  clock.advance(START - clock.now());
  const somni = testSomni({ ...options, adapt: (ports) => ({ ...ports, clock }) });
  const cost = { calls: 0, bytes: 0 };
  const ports = { ...somni.memory, dreamQueue: { send: async () => undefined } };
  const memory = createMemory({
    ...ports,
    ...Object.fromEntries(['table', 'blobs', 'index'].map((name) => [name, metered(ports[name], cost)])),
  });
  const run = async ({ id }) => {
    await somni.memory.uses.saveRecords();
    await somni.memory.uses.saveCounts();
    Object.assign(cost, { calls: 0, bytes: 0 });
    const ticket = { tenant: 'default', id };
    await runDream(memory, ticket, { catchUp: () => drainOutbox(memory) });
    const spent = { ...cost };
    const report = await memory.dreams.get(ticket);
    expect(report.state, report.summary).toBe('done');
    return { ...report, cost: spent };
  };
  const dream = async (budget = undefined) => run(await queueDream(memory, SPACE, { cause: 'request', budget }));
  const setPolicy = (change) => somni.ok('PATCH', '/v1/spaces/default', change);
  if (Object.keys(policy).length > 0) await setPolicy(policy);
  const pass = (days) => clock.advance(days * DAY);
  const agent = await somni.withKey({ role: 'agent' });
  return {
    ...somni,
    clock,
    byHand: memory,
    setPolicy,
    pass,
    dream,
    preview: somni.dream,
    dreamAfter: (days) => {
      pass(days);
      return dream();
    },
    learn: async (...logs) => {
      await somni.send(...logs);
      return dream();
    },
    /** Runs the dreams that the schedule asks for. */
    schedule: async () => {
      const reports = [];
      for (const asked of await scheduleDreams(memory, 0)) reports.push(await run(asked));
      return reports;
    },
    /** An agent's note, as a reviewer's never expires. */
    jot: (text, more = {}) => agent.post('/v1/notes', { text, ...more }),
    note: (id) => somni.get(`/v1/notes/${id}`),
    versions: async (id) => (await somni.get(`/v1/notes/${id}/versions`, { limit: 1000 })).items,
    archive: async (query = {}) => (await somni.get('/v1/archive', query)).items,
    sessions: async () => (await somni.get('/v1/sessions', { limit: 1000 })).items.map(({ session }) => session).sort(),
  };
}

export async function expectQuotesToStand(somni) {
  for (const { user, session, event, quote } of (await somni.notes()).flatMap(({ evidence }) => evidence)) {
    const { events } = await somni.session(session, user ? { user } : {});
    expect(wordsOf(events.find(({ id }) => id === event))).toContain(quote);
  }
}
