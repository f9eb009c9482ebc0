import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { closedUrl, inProject, testCli } from '../support/run-cli.js';
import { apiClient } from '../support/test-somni.js';

const script = inProject('dist/examples/demo/main.js');

it('shows the whole loop in about two screens, and leaves nothing behind', async () => {
  const somni = testCli({ SOMNI_URL: await closedUrl() });
  const { code, stdout, stderr } = await somni.run([], { script });
  expect(code, stderr).toBe(0);
  for (const shown of [
    /Stored \d+ events from 7 sessions/,
    /Evidence: +PGPASSWORD=\[secret:/,
    /\+ pitfall .*python3/,
    /- fact .*pg-stage-1/,
    /<somni-memory>[\s\S]*fact\] .*pg-stage-2/,
    /Fix: .*amount_cents/,
    /node dist\/bin\/somni\.js ingest /,
    /npm run demo -- --console\n$/,
  ]) {
    expect(stdout).toMatch(shown);
  }
  expect(stdout.split('\n').length).toBeLessThan(80);
  expect(readdirSync(somni.home)).toEqual([]);
});

it('says once that the embedding model cannot be fetched, and works', async () => {
  const env = { SOMNI_EMBEDDER: '', HF_ENDPOINT: await closedUrl() };
  const { code, stdout, stderr } = await testCli(env).run([], { script });
  expect(code, stderr).toBe(0);
  expect(stderr.match(/searches by keyword/g)).toHaveLength(1);
  expect(stdout).toMatch(/Fix: .*amount_cents/);
});

it('with --console serves its data, with things to look at, until Ctrl-C', async () => {
  const somni = testCli({ SOMNI_QUIET_SECONDS: '0' });
  const demo = somni.start(['--console', '--no-open'], { script });
  const [, url, token] = await demo.waitFor('stdout', /Console: +(\S+)\/#\/sign-in\?key=(\w+)&space=ops\n/);
  const api = apiClient((path, init) => fetch(url + path, init), token);
  const listed = async (what, field) =>
    (await api.get(`/v1/${what}`, { space: 'ops' })).items.map((item) => item[field]);

  expect(await listed('reviews', 'kind')).toEqual(expect.arrayContaining(['conflict', 'quarantine']));
  const { agent } = (await api.get('/v1/metrics', { space: 'ops' })).total;
  for (const group of [agent.withMemory, agent.withoutMemory]) expect(group.taskCompletion.n).toBeGreaterThan(5);
  expect(await api.dream({ space: 'ops' })).toMatchObject({ state: 'done', sessions: { read: 1 } });

  expect(await demo.stop('SIGINT')).toMatchObject({ code: 0 });
  expect(readdirSync(somni.home)).toEqual([]);
});
