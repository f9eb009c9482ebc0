import { expect, test } from 'vitest';
import { createApi } from '../../lib/api/app.js';
import { aroundWrites } from '../capture/fixtures.js';
import { rolloutWorld, TASK } from '../govern/rollout-world.js';
import { apiClient } from '../support/test-somni.js';

const KEY = 'key-for-tests';

/** An API that saves each use before it answers, as on AWS, and tells of every write and metric. */
async function watched() {
  const traces = [];
  const adapt = (ports) => ({
    ...aroundWrites(ports, (write, where) => {
      traces.push(where);
      return write();
    }),
    metrics: { record: (metric) => traces.push(metric) },
  });
  const world = await rolloutWorld({ mode: 'auto', holdout: 0.1 }, { adapt });
  await world.note('a', { kind: 'pitfall', trigger: { tool: 'sql', when: [{ has: 'drop' }] } });
  const api = createApi({ memory: world.memory, adminKey: KEY, rateLimit: 1000 });
  const client = apiClient((path, init) => api.request(path, init), KEY);
  await client.inject('Nothing at all', { dryRun: true });
  traces.length = 0;
  return { world, client, traces };
}

test('a dry injection is the real one, and leaves no write, count or metric', async () => {
  const { world, client, traces } = await watched();
  const dry = await client.inject(TASK, { session: 's1', dryRun: true, explain: true });
  await world.memory.uses.saveRecords();
  await world.memory.uses.saveCounts();
  expect(traces).toEqual([]);
  expect((await client.request('GET', `/v1/why/${dry.id}`)).status).toBe(404);

  const real = await client.inject(TASK, { session: 's1', explain: true });
  expect(real.items).toHaveLength(1);
  expect(dry).toEqual({ ...real, id: dry.id });
  expect(traces).toEqual(expect.arrayContaining(['table', 'injections', 'injectionLatency']));
  expect((await world.read('a')).record.offered).toBe(1);
});

test('a dry check always shows a learned block, and does not spend it', async () => {
  const { world, client, traces } = await watched();
  const actionOf = async (dryRun) => (await client.check('sql', 'drop', { session: 's1', dryRun }))[0].action;
  expect(await client.check('sql', 'drop', { session: 's1', dryRun: true })).toMatchObject([{ retry: true }]);
  await world.memory.uses.saveRecords();
  await world.memory.uses.saveCounts();
  expect(traces).toEqual([]);
  const actions = [await actionOf(true), await actionOf(false), await actionOf(false), await actionOf(true)];
  expect(actions).toEqual(['block', 'block', 'advise', 'block']);
});
