import { expect, it } from 'vitest';
import { createTurns } from '../../lib/api/turns.js';

function turnsAt() {
  const clock = { time: 0, now: () => clock.time };
  const take = createTurns(clock);
  const started = [];
  const send = (tenant, count = 1) =>
    Promise.all(
      Array.from({ length: count }, (_, n) => Promise.resolve(take(tenant)).then(() => started.push(tenant + n))),
    );
  return { clock, take, started, send };
}

it("starts each tenant's requests in order, and by turns with another's", async () => {
  const { started, send } = turnsAt();
  await Promise.all([send('a', 5), send('b', 2)]);
  expect(started).toEqual(['a0', 'b0', 'a1', 'b1', 'a2', 'a3', 'a4']);
});

it('refuses only the tenant whose queue is both long and old, and only while it is', async () => {
  const { clock, take, send } = turnsAt();
  const sent = [send('flood', 100), send('few', 10)];
  clock.time += 2000;
  expect(() => take('flood')).toThrow("99 of this tenant's requests are waiting");
  await Promise.all([...sent, send('few'), send('other')]);
  await send('flood');
});

it('bounds a queue that is new', async () => {
  const { take, send } = turnsAt();
  const sent = send('flood', 2001);
  expect(() => take('flood')).toThrow(expect.objectContaining({ code: 'rate_limited' }));
  await sent;
});
