import fc from 'fast-check';
import { expect, it } from 'vitest';
import { testSomni } from '../support/test-somni.js';

const SEED = 1;
const NEWEST = '2026-07-28';
const METHODS = [
  'initialize',
  'ping',
  'server/discover',
  'tools/list',
  'tools/call',
  'resources/read',
  'subscriptions/listen',
  'notifications/cancelled',
];
const INTERNAL_ERROR = -32_603;
/** The SDK gives that code also to this refusal, which is meant: the server holds no stream open. */
const NO_STREAMS = 'Subscription limit reached';
/** The SDK hands a model whatever a tool throws, so a crash shows only in its words. */
const CRASH =
  /Cannot (read|convert|destructure)|is not (a function|iterable)|URI malformed|call stack|Internal|Invalid URL/i;

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('', ' ', '.', '..', 'a/b', '%', '?#', '\0', '\ud800', '__proto__', 'n_', 'c_', 'a'.repeat(40_000)),
  fc.constantFrom('sql', 'main', 'There is no table `orders`.', 'FROM orders'),
);
const anyJson = fc.oneof(text, fc.jsonValue({ maxDepth: 3 }), fc.constant(JSON.parse('['.repeat(99) + ']'.repeat(99))));
const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 9 }, { arbitrary: anyJson, weight: 1 });

/** Values that a tool's schema allows, and now and then any other. */
function fitting(schema) {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(fitting));
  if (schema.items) return fc.array(fitting(schema.items), { maxLength: 3 });
  if (schema.type === 'integer') return fc.integer({ min: schema.minimum, max: schema.maximum });
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'string') return text;
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, mostly(fitting(field))]);
  if (fields.length === 0) return fc.dictionary(text, anyJson, { maxKeys: 3 });
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
}

function mcpServer() {
  const { local, logged } = testSomni({ env: { SOMNI_RATE_LIMIT: '1000000' } });
  /** Gives the JSON-RPC answers, once it has seen that nothing crashed. */
  return async (body: string, more = {}) => {
    const headers = {
      authorization: `Bearer ${local.adminKey}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...more,
    };
    const response = await local.fetch(new Request('http://somni.test/mcp', { method: 'POST', headers, body }));
    const sent = await response.text();
    expect(response.status, sent).toBeLessThan(500);
    expect(logged.splice(0).filter(({ level }) => level === 'error')).toEqual([]);
    const answers = [...sent.matchAll(/^(?:data: )?([[{].*)$/gm)].flatMap(([, json]) => JSON.parse(json));
    for (const { error, result } of answers) {
      if (error?.message !== NO_STREAMS) expect(error?.code, sent).not.toBe(INTERNAL_ERROR);
      if (result?.isError) expect(result.content[0].text).not.toMatch(CRASH);
    }
    return answers;
  };
}

const request = (method, params = {}) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });

it('every tool answers odd arguments with a result or a refusal', async () => {
  const post = mcpServer();
  const [
    {
      result: { tools },
    },
  ] = await post(request('tools/list'));
  const worked = new Set();
  for (const { name, inputSchema } of tools) {
    const answers = fc.asyncProperty(fitting(inputSchema), async (input) => {
      const [{ result }] = await post(request('tools/call', { name, arguments: input }));
      if (!result.isError) worked.add(name);
    });
    await fc.assert(answers, { seed: SEED, numRuns: 60, endOnFailure: true });
  }
  // Refusals alone would show little. A random id is never that of a note, so feedback has only those.
  expect([...worked]).toEqual(['recall', 'remember', 'check', 'scratchpad']);
});

it('odd messages, batches and broken JSON crash nothing, in either era of the protocol', async () => {
  const post = mcpServer();
  const _meta = { 'io.modelcontextprotocol/protocolVersion': NEWEST, 'io.modelcontextprotocol/clientCapabilities': {} };
  const params = fc.record(
    {
      name: mostly(fc.constantFrom('recall', 'constructor')),
      arguments: mostly(fc.constant({ task: 'orders' })),
      uri: fc.oneof(fc.constant('somni://digest'), anyJson),
      cursor: anyJson,
      _meta: mostly(fc.constant(_meta)),
    },
    { requiredKeys: [] },
  );
  const message = fc.record(
    {
      jsonrpc: mostly(fc.constant('2.0')),
      id: mostly(fc.nat(2)),
      method: mostly(fc.constantFrom(...METHODS)),
      params: mostly(params),
    },
    { requiredKeys: ['jsonrpc', 'method'] },
  );
  const sent = fc.oneof({ arbitrary: message, weight: 4 }, fc.array(message, { maxLength: 3 }), anyJson);
  const version = fc.constantFrom('2025-06-18', NEWEST, NEWEST, 'soon');
  const cutAt = fc.oneof({ arbitrary: fc.constant(undefined), weight: 9 }, fc.nat(60));
  const served = new Set();
  const survives = fc.asyncProperty(sent, version, cutAt, async (value, version, cutAt) => {
    const named = version === NEWEST && METHODS.includes(value?.method) && { 'mcp-method': value.method };
    const answers = await post(JSON.stringify(value).slice(0, cutAt), { 'mcp-protocol-version': version, ...named });
    if (answers.some(({ result }) => result)) served.add(version);
  });
  await fc.assert(survives, { seed: SEED, numRuns: 400, endOnFailure: true });
  expect(served).toEqual(new Set(['2025-06-18', NEWEST]));
});
