import { expect, it } from 'vitest';
import { queueDream } from '../../lib/memory/dream/request-dream.js';
import { runDream } from '../../lib/memory/dream/run-dream.js';
import { createMemory } from '../../lib/memory/memory.js';
import { readConfig } from '../../lib/runtime/config.js';
import { openLocalPorts } from '../../lib/runtime/local-ports.js';
import { jsonLines, said } from '../cli/logs.js';
import { mockServer, testCli } from '../support/run-cli.js';

it('shows the report of a dream that it resumed', async () => {
  const somni = testCli();
  const input = jsonLines(said('s1', 'Our queue is Kafka.'), said('s2', 'Our cache is Redis.'));
  await somni.ok(['ingest', '-'], { input });
  const { ports, close } = openLocalPorts(readConfig({ SOMNI_DATA: somni.data, SOMNI_EMBEDDER: 'none' }), console);
  const stopper = new AbortController();
  const memory = createMemory({ ...ports, metrics: { record: () => stopper.abort() } });
  const { id } = await queueDream(memory, { tenant: 'default', space: 'default' }, { cause: 'request' });
  expect(await runDream(memory, { tenant: 'default', id }, { signal: stopper.signal })).toBe('unfinished');
  close();

  const output = await somni.ok(['dream']);
  expect(output).toMatch(new RegExp(`${id}[^]*Read 2 sessions`));
  expect(output.match(/^\+ fact/gm)).toHaveLength(2);
  expect(output).not.toContain('nothing changed');
});

it.each([
  [[], 3, ''],
  [['--wait', '0'], 2, 'The logs of 1 session are still on their way'],
])('with %j, looks %i times at a space whose log is on its way', async (flags, looks, hint) => {
  const paths = [];
  const sessions = { read: 1, skipped: 0, failed: 0, pending: 0 };
  const dream = {
    id: 'd_1',
    space: 'shop',
    state: 'done',
    summary: 'Read.',
    sessions,
    reasons: [],
    usage: { seconds: 1 },
  };
  const { url } = await mockServer((request, response) => {
    const path = request.url.split('?')[0];
    paths.push(`${request.method} ${path}`);
    const arriving = paths.filter((seen) => seen === 'GET /v1/spaces').length < 3 ? 1 : undefined;
    const items = path === '/v1/spaces' ? [{ space: 'shop', pending: 1, arriving }] : [];
    response.end(JSON.stringify(request.method === 'POST' || path.endsWith('d_1') ? dream : { items, next: null }));
  });
  const { code, stderr } = await testCli({ SOMNI_URL: url, SOMNI_API_KEY: 'any' }).run(['dream', ...flags]);
  expect([code, stderr]).toEqual([0, expect.stringContaining(hint)]);
  expect(paths.slice(0, paths.indexOf('POST /v1/dreams')).filter((seen) => seen === 'GET /v1/spaces')).toHaveLength(
    looks,
  );
});
