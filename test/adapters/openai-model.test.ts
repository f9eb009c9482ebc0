import { randomUUID } from 'node:crypto';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readConfig } from '../../lib/runtime/config.js';
import { openModel } from '../../lib/runtime/model.js';
import { faultOf, REQUEST, VALUE } from '../contracts/model.js';
import type { HttpAnswer } from '../services/listen.js';
import { type OpenAiOptions, startOpenAi } from '../services/openai.js';
import { openAiError } from '../services/openai-chat.js';

async function open(intercept?: OpenAiOptions['intercept'], settings: Record<string, string> = {}) {
  const server = await startOpenAi({ chat: () => ({ value: VALUE }), intercept });
  onTestFinished(server.stop);
  const env = { ...process.env, SOMNI_MODEL: 'openai:qwen3:4b', SOMNI_MODEL_URL: server.url, ...settings };
  return { model: openModel(readConfig(env).model), requests: server.requests };
}

const refusing = (sent: RegExp, message: string) => (request: { body: object }) =>
  sent.test(JSON.stringify(request.body)) ? openAiError(400, message) : undefined;
const completion = (message: object, more: object = {}): HttpAnswer => ({
  status: 200,
  body: { choices: [{ message, finish_reason: 'stop' }], ...more },
});

describe('a request', () => {
  it('asks for a strict schema with its bounds, at temperature 0, with the limit that every own server reads', async () => {
    const { model, requests } = await open();
    await model.ask(REQUEST);
    expect(requests[0].body).toMatchObject({
      model: 'qwen3:4b',
      temperature: 0,
      max_tokens: 300,
      response_format: { json_schema: { strict: true, schema: { properties: { claims: { maxItems: 5 } } } } },
    });
  });

  it('closes objects and turns oneOf into anyOf, but leaves fields named like keywords', async () => {
    const { model, requests } = await open(refusing(/maxLength/, "Invalid schema: 'maxLength' is not permitted."));
    const object = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });
    const schema = object({
      format: { oneOf: [object({ pattern: { type: 'string', maxLength: 9 } }), { type: 'null' }] },
    });
    await model.ask({ ...REQUEST, answer: { name: 'odd', schema } });
    const closed = (properties: object) => ({ ...object(properties), additionalProperties: false });
    expect(requests[1].body).toHaveProperty(
      'response_format.json_schema.schema',
      closed({ format: { anyOf: [closed({ pattern: { type: 'string' } }), { type: 'null' }] } }),
    );
  });

  it("carries the key that is set, and nothing of OpenAI's own variables", async () => {
    const [secret, key] = [randomUUID(), randomUUID()];
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, secret);
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', `x-gateway-key: ${secret}`);
    const [keyless, keyed] = [await open(), await open(undefined, { SOMNI_MODEL_KEY: key })];
    await Promise.all([keyless.model.ask(REQUEST), keyed.model.ask(REQUEST)]);
    const requests = [...keyless.requests, ...keyed.requests];
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined, `Bearer ${key}`]);
    expect(JSON.stringify(requests)).not.toContain(secret);
  });
});

describe('a server that refuses', () => {
  it.each([
    ['a temperature', /"temperature"/, "Unsupported value: 'temperature' does not support 0 with this model.", 1],
    ['max_tokens', /"max_tokens"/, "'max_tokens' is not supported with this model. Use 'max_completion_tokens'.", 1],
    ['bounds', /maxItems":/, 'The provided JSON schema contains features not supported by xgrammar.', 1],
    ['json_schema', /"json_schema"/, "'response_format' of type 'json_schema' is not supported with this model.", 2],
    ['any format', /"response_format"/, 'Unrecognized request argument supplied: response_format', 3],
    ['a system message', /"system"/, 'System role not supported', 1],
  ])('%s is asked without, and from then on at once', async (_what, sent, message, refusals) => {
    const { model, requests } = await open(refusing(sent, message));
    expect(await model.ask(REQUEST)).toMatchObject({ value: VALUE });
    expect(await model.ask(REQUEST)).toMatchObject({ value: VALUE });
    expect(requests).toHaveLength(refusals + 2);
    const { body } = requests.at(-1);
    expect(body.max_tokens ?? body.max_completion_tokens).toBe(REQUEST.maxTokens);
    // The schema and the instructions reach the server in one way or another.
    expect(JSON.stringify(body)).toMatch(/List what the log shows.*preference/);
  });

  it('everything is given up on, and asked in full the next time', async () => {
    let isBroken = true;
    const { model, requests } = await open(() =>
      isBroken ? openAiError(400, 'Bad schema or temperature.') : undefined,
    );
    expect(await faultOf(model.ask(REQUEST))).toMatchObject({ retryable: false });
    expect(requests).toHaveLength(5);
    isBroken = false;
    await model.ask(REQUEST);
    expect(requests[5].body).toEqual(requests[0].body);
  });
});

describe('a reply', () => {
  const text = JSON.stringify(VALUE);

  it.each([
    ['a tool call', { content: null, tool_calls: [{ function: { name: 'reflect', arguments: text } }] }],
    ['a tool call whose arguments are parsed', { content: '', tool_calls: [{ function: { arguments: VALUE } }] }],
    ['parts', { content: [{ type: 'thinking' }, { type: 'text', text }] }],
    ['text beside its reasoning', { content: text, reasoning_content: '{"claims": []}', tool_calls: [] }],
  ])('is read from %s, and has no usage when the server does not count', async (_where, message) => {
    const { model } = await open(() => completion(message, { usage: null }));
    expect(await model.ask(REQUEST)).toEqual({ value: VALUE });
  });

  it.each<[string, HttpAnswer, string]>([
    [
      'llama.cpp',
      openAiError(400, 'request (9000 tokens) exceeds the available context size (8192 tokens)'),
      'too-long',
    ],
    ['llama.cpp, midway', openAiError(500, 'Context size has been exceeded.'), 'too-long'],
    [
      'vLLM',
      { status: 400, body: { object: 'error', message: "This model's maximum context length is 4096" } },
      'too-long',
    ],
    ["OpenAI's limit a minute", openAiError(429, 'Request too large for gpt on tokens per min (TPM)'), 'too-long'],
    ['a proxy', { status: 413, body: '<html>' }, 'too-long'],
    ["llama.cpp's parser", openAiError(500, 'Failed to parse input at pos 9: the context size'), 'malformed'],
  ])('is a flaw, at once, for the complaint of %s', async (_who, answer, flaw) => {
    const { model, requests } = await open(() => answer);
    expect(await model.ask(REQUEST)).toEqual({ flaw });
    expect(requests).toHaveLength(1);
  });

  it.each<[string, HttpAnswer, RegExp, boolean]>([
    ['an exhausted quota', openAiError(429, 'See your plan.', 'insufficient_quota'), /no quota left/, false],
    ['a wait of an hour', { ...openAiError(429), headers: { 'retry-after': '3600' } }, /rate limit/, true],
    ['a web page', { status: 200, body: '<html>Sign in</html>' }, /SOMNI_MODEL_URL/, true],
    ["Ollama's unknown model", { status: 404, body: { error: "model 'x' not found" } }, /Check the name/, false],
  ])('is a fault, at once, for %s', async (_what, answer, cause, retryable) => {
    const { model, requests } = await open(() => answer);
    expect(await faultOf(model.ask(REQUEST))).toMatchObject({ retryable, message: expect.stringMatching(cause) });
    expect(requests).toHaveLength(1);
  });

  it('that quotes the key is not passed on', async () => {
    const key = randomUUID();
    const { model } = await open(() => openAiError(401, `Incorrect API key: ${key}`), { SOMNI_MODEL_KEY: key });
    expect((await faultOf(model.ask(REQUEST))).stack).not.toContain(key);
  });

  it('that asks for a wait is not asked again before the timeout ends the call', async () => {
    const wait = { ...openAiError(429), headers: { 'retry-after': '30' } };
    const { model, requests } = await open(() => wait, { SOMNI_MODEL_TIMEOUT: '1.5' });
    expect((await faultOf(model.ask(REQUEST))).message).toContain('gave no answer');
    expect(requests.length).toBeLessThan(2);
  });
});
