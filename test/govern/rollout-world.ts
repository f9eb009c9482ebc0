import { storeNote } from '../api/stored-notes.js';
import { logbook, outcome, user } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

export const TASK = 'Report the revenue';
const VERIFIED = { status: 'verified', sources: 2, trust: 'tool' };

/** A linear congruential generator, from 0 up to 1. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** A real Somni under a policy, and an agent whose sessions end as a test decides from what they were given. */
export async function rolloutWorld(policy, options = {}) {
  const somni = testSomni(options);
  const setPolicy = (change) => somni.ok('PATCH', '/v1/spaces/default', change);
  await setPolicy(policy);
  const log = logbook();
  const session = async (succeeds, fields = {}) => {
    const { session: id, events } = log([user(TASK), outcome(true)]);
    const { items } = await somni.inject(TASK, { session: id, kinds: ['fact'], budgetBytes: 25_600, ...fields });
    const success = succeeds(new Map(items.map((item) => [item.id, item])));
    return { session: id, user: fields.user, events: [events[0], { ...events[1], success }] };
  };
  const sessions = async (count, succeeds, fields = {}) => {
    const logs = [];
    while (logs.length < count) logs.push(await session(succeeds, fields));
    return logs;
  };
  return {
    ...somni,
    setPolicy,
    sessions,
    /** Runs sessions, and dreams them. */
    night: async (count, succeeds, fields = {}) => somni.learn(...(await sessions(count, succeeds, fields))),
    /** Its id is fixed, and so is each session's arm. */
    note: (id, fields = {}) =>
      storeNote(somni, fields.text ?? `Revenue is kept in ledger ${id}.`, { id, ...VERIFIED, ...fields }),
    read: (id) => somni.get(`/v1/notes/${id}`),
    effect: (id) => somni.get(`/v1/notes/${id}/effect`),
  };
}
