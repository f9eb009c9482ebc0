import { expect, it, onTestFinished } from 'vitest';
import { createTurns } from '../../lib/api/turns.js';
import { readConfig } from '../../lib/runtime/config.js';
import { inProject } from '../support/run-cli.js';
import { tempFolder } from '../support/temp-folder.js';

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

it.each([
  ['a server', { isShared: true }, [200, 429]],
  ['a memory embedded in one program', {}, [200]],
])('a burst at %s', async (_, options, statuses) => {
  // The process that dreams starts only from the build.
  const { openLocal } = await import(inProject('dist/lib/runtime/local.js'));
  const config = readConfig({ SOMNI_DATA: tempFolder(), SOMNI_EMBEDDER: 'none' });
  const somni = openLocal(config, { logger: console, dreams: 'background', ...options });
  onTestFinished(() => somni.close());
  const headers = { authorization: `Bearer ${somni.adminKey}` };
  const answers = await Promise.all(
    Array.from({ length: 2100 }, () => somni.fetch(new Request('http://somni.test/v1/spaces', { headers }))),
  );
  expect([...new Set(answers.map(({ status }) => status))].sort()).toEqual(statuses);
});
