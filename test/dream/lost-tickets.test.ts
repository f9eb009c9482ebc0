import { expect, it } from 'vitest';
import { queueDream } from '../../lib/memory/dream/request-dream.js';
import { resendLostTickets } from '../../lib/memory/dream/tickets.js';
import { requestErasure } from '../../lib/memory/govern/erase/request.js';
import { logbook, wrongTable } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const REF = { tenant: 'default', space: 'default' };
const ADMIN = { id: 'root', tenant: 'default', role: 'admin' };

it.each([
  ['a dream', 'dreams', (memory) => queueDream(memory, REF, { cause: 'request' })],
  ['an erasure', 'erasures', (memory) => requestErasure(memory, ADMIN, { space: 'default', user: 'u1' })],
])('%s still runs when its asker dies between recording and queueing it', async (_, route, ask) => {
  let shiftMs = 0;
  const somni = testSomni({ adapt: (ports) => ({ ...ports, clock: { now: () => Date.now() + shiftMs } }) });
  await somni.learn(logbook({ user: 'u1' })(wrongTable()));
  const { id } = await new Promise((died) => {
    const send = (ticket) => new Promise(() => died(ticket));
    ask({ ...somni.memory, dreamQueue: { send } });
  });
  const stateNow = async () => (await somni.get(`/v1/${route}/${id}`)).state;
  expect(await stateNow()).toBe('queued');

  shiftMs = 10_000;
  await expect.poll(stateNow, { timeout: 50_000 }).toBe('done');
  const sent = [];
  await resendLostTickets({ ...somni.memory, dreamQueue: { send: async (ticket) => sent.push(ticket) } });
  expect(sent).toEqual([]);
});
