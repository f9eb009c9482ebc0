import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { describe, expect, it, onTestFinished } from 'vitest';
import { linesOf, QUESTION, RIGHT, TURN, WRONG } from '../formats/otel-fixtures.js';
import { inProject, testCli } from '../support/run-cli.js';
import { testSomni } from '../support/test-somni.js';
import { exporting } from './exporting.js';

const space = 'shop';

async function served() {
  const somni = testSomni();
  const server = serve({ fetch: somni.local.fetch, hostname: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { somni, exporter: (options = {}) => exporting(url, somni.local.adminKey, { space, ...options }) };
}

describe.each(['json', 'protobuf'])('the official exporter for %s', (encoding) => {
  it.each([
    ['none', 'simple'],
    ['gzip', 'simple'],
    ['none', 'batch'],
    ['gzip', 'batch'],
  ])(
    'with compression %s and the %s processor: a mistake is warned of in the next session',
    async (compression, processor) => {
      const { somni, exporter } = await served();
      const { runTurn, flush } = exporter({ encoding, compression, processor });
      await runTurn({ 'session.id': 'one', 'user.id': 'u1' }, flush);
      expect(linesOf((await somni.session('one', { space, user: 'u1' })).events)).toEqual(TURN);

      await somni.dream({ space });
      const next = { space, user: 'u1', session: 'two' };
      expect(await somni.check('sql', WRONG, next)).toMatchObject([{ fix: expect.stringContaining('purchases') }]);
      expect(await somni.check('sql', RIGHT, next)).toEqual([]);
      expect(await somni.check('sql', WRONG, { ...next, user: 'u2' })).toEqual([]);
      expect((await somni.inject(QUESTION, { space, user: 'u2' })).items).toEqual([]);
    },
  );
});

it('spans whose requests are all in flight at once make one session', async () => {
  const { somni, exporter } = await served();
  await exporter({ processor: 'simple' }).runTurn({ 'session.id': 'one', 'user.id': 'u1' });
  const { items } = await somni.get('/v1/sessions', { space });
  expect(items).toMatchObject([{ session: 'one', user: 'u1' }]);
  expect((await somni.session('one', { space, user: 'u1' })).events).toHaveLength(TURN.length);
});

it("the Vercel AI SDK's own telemetry is read", async () => {
  const [{ generateText, stepCountIs, jsonSchema }, { MockLanguageModelV3 }] = await Promise.all([
    import('ai'),
    import('ai/test'),
  ]);
  const { somni, exporter } = await served();
  const { tracer, flush } = exporter();
  const usage = { inputTokens: { total: 100 }, outputTokens: { total: 7 } };
  const calling = (toolCallId, input) => ({
    type: 'tool-call',
    toolCallId,
    toolName: 'sql',
    input: JSON.stringify(input),
  });
  const script = [calling('c1', WRONG), calling('c2', RIGHT), { type: 'text', text: 'We sold for 4210.50.' }];
  const doGenerate = async () => {
    const content = script.splice(0, 1);
    return { content, usage, warnings: [], finishReason: { unified: script.length > 0 ? 'tool-calls' : 'stop' } };
  };
  const execute = async ({ query }) =>
    query === RIGHT.query ? '4210.50' : Promise.reject(new Error('unknown relation purchase'));
  await generateText({
    model: new MockLanguageModelV3({ doGenerate }),
    prompt: QUESTION,
    tools: { sql: { inputSchema: jsonSchema({ type: 'object' }), execute } },
    stopWhen: stepCountIs(3),
    experimental_telemetry: { isEnabled: true, tracer, metadata: { sessionId: 'one', userId: 'u1' } },
  });
  await flush();
  const { events } = await somni.session('one', { space, user: 'u1' });
  expect(linesOf(events)).toEqual(TURN);
  expect(events.filter(({ tokens }) => tokens === 107)).toHaveLength(3);
});

it('the example teaches `somni serve` a pitfall', async () => {
  const cli = testCli();
  const { api, env } = await cli.serve();
  await cli.ok([], { script: inProject('dist/examples/opentelemetry.js'), env });
  await api.dream({ space });
  expect(await api.check('sql', WRONG, { space })).toMatchObject([{ fix: expect.stringContaining('purchases') }]);
});
