import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { assistant, brief, calling, completion, sessionsOf, user } from './chat-fixtures.js';
import { readValues } from './support.js';

const CHAT_FORMATS = [
  'openai-chat',
  'openai-responses',
  'anthropic',
  'bedrock-converse',
  'strands',
  'vercel-ai',
  'langchain',
];
const EXCHANGE = ['user: Is it open?', 'assistant: Until six.'];
const request = { model: 'm', messages: [user('Is it open?')] };
const response = completion(assistant('Until six.'));
const claude = {
  type: 'message',
  role: 'assistant',
  content: [{ type: 'text', text: 'Until six.' }],
  stop_reason: 'end_turn',
};
const converse = { output: { message: assistant([{ text: 'Until six.' }]) } };
const graph = [
  { type: 'human', content: 'Is it open?' },
  { type: 'ai', content: 'Until six.' },
];
const spoken = [user([{ text: 'Is it open?' }]), converse.output.message];

describe('envelopes', () => {
  it.each<[string, string, unknown[]]>([
    ['a pair', 'openai-chat', [{ request, response }]],
    [
      'bodies as text',
      'openai-chat',
      [{ request: { body: JSON.stringify(request) }, response: JSON.stringify(response) }],
    ],
    ['a response beside the messages', 'openai-chat', [{ ...request, response }]],
    ['a request, then its response', 'openai-chat', [request, response]],
    ['a fine-tuning line', 'openai-chat', [{ messages: [user('Is it open?'), assistant('Until six.')] }]],
    ['a prompt and its completion', 'openai-chat', [{ prompt: 'Is it open?', completion: 'Until six.' }]],
    ['loose messages', 'openai-chat', [user('Is it open?'), assistant('Until six.')]],
    ['a message, then a response', 'anthropic', [user('Is it open?'), claude]],
    [
      'an Anthropic batch',
      'anthropic',
      [
        { custom_id: 'a', result: { type: 'succeeded', message: claude } },
        { custom_id: 'a', params: request },
      ],
    ],
    ['a Bedrock batch', 'bedrock-converse', [{ recordId: 'a', modelInput: request, modelOutput: converse }]],
    [
      'a text as input',
      'openai-responses',
      [
        { model: 'm', input: 'Is it open?' },
        { object: 'response', output: [assistant('Until six.')] },
      ],
    ],
    [
      'a graph that returns its state',
      'langchain',
      [{ input: { messages: 'Is it open?' }, output: { messages: graph } }],
    ],
    ['a checkpoint', 'langchain', [{ checkpoint: { channel_values: { messages: graph } } }]],
    [
      'generations',
      'langchain',
      [{ inputs: { messages: [[graph[0]]] }, outputs: { generations: [[{ message: graph[1] }]] } }],
    ],
    ['a snapshot', 'strands', [{ scope: 'agent', data: { messages: spoken }, appData: {} }]],
    [
      'a step of version 4',
      'vercel-ai',
      [{ input: { prompt: 'Is it open?' }, output: { text: 'Until six.', finishReason: 'stop' } }],
    ],
  ])('reads %s', (_what, format, values) => {
    const read = readValues(values);
    expect(read).toMatchObject({ format, faults: [], leftOut: {} });
    expect(sessionsOf(read)).toEqual([EXCHANGE]);
  });

  it.each(CHAT_FORMATS)('gives plain messages the same session and ids as %s', (format) => {
    const [expected] = readValues([{ request, response }]).logs;
    expect(readValues([{ request, response }], format).logs).toEqual([{ ...expected, source: format }]);
  });

  it('pairs the lines of a batch by their ids, and reports a failed one', () => {
    const asks = (id: string) => ({ custom_id: id, method: 'POST', body: { messages: [user(`Ask ${id}`)] } });
    const answers = (id: string) => ({
      custom_id: id,
      response: { status_code: 200, body: completion(assistant(id)) },
      error: null,
    });
    const read = readValues([
      asks('a'),
      asks('b'),
      asks('c'),
      answers('b'),
      { custom_id: 'c', error: { code: 'expired' } },
      answers('a'),
    ]);
    expect(sessionsOf(read).sort()).toEqual([
      ['user: Ask a', 'assistant: a'],
      ['user: Ask b', 'assistant: b'],
      ['user: Ask c'],
    ]);
    expect(read.leftOut).toEqual({ 'error from a model provider': 1 });
  });

  it('imports a response alone, with its time and tokens, and reports its other choices', () => {
    const choices = [{ message: calling('c', 'f', {}) }, { message: assistant('Other') }];
    const { events, leftOut } = readValues([
      { choices, created: 1_790_000_000, usage: { total_tokens: 12, cost: 0.5 } },
    ]);
    expect(events).toMatchObject([{ type: 'tool_call', tokens: 12, costUsd: 0.5, at: '2026-09-21T14:13:20.000Z' }]);
    expect(leftOut).toEqual({ 'alternative answer': 1 });
  });

  it('reads each conversation of an object that holds several', () => {
    const { messages } = request;
    expect(sessionsOf(readValues([{ first: { messages }, second: { messages } }]))).toHaveLength(2);
    const listed = readValues([{ user_id: 'u', conversations: [{ messages }, { messages: [user('Other')] }] }]);
    expect(listed.logs.map((log) => log.user)).toEqual(['u', 'u']);
  });

  it.each<[object, object]>([
    [
      { userId: 7, sessionId: 8 },
      { user: '7', session: '8' },
    ],
    [{ metadata: { user_id: 'u', conversation_id: 'c' } }, { user: 'u', session: 'c' }],
    [{ config: { configurable: { user_id: 'u', thread_id: 't' } } }, { user: 'u', session: 't' }],
    [{ metadata: { user_id: JSON.stringify({ device_id: 'd', session_id: 's' }) } }, { user: 'd', session: 's' }],
  ])('finds the user and the session in %j', (fields, names) => {
    expect(readValues([{ ...request, ...fields }]).logs).toMatchObject([names]);
  });

  it('refuses a conversation whose user cannot be read, as it would be shown to everyone', () => {
    const { logs, faults } = readValues([{ ...request, user_id: 2 ** 60 }]);
    expect(logs).toEqual([]);
    expect(faults).toEqual([{ line: 1, reason: expect.stringContaining('user') }]);
  });

  it('sorts rows of messages into their sessions and users', () => {
    const { logs } = readValues([
      { ...user('One'), session_id: 'a', user_id: 'u1', timestamp: '2026-10-01 09:00:00' },
      { ...user('Two'), session_id: 'b', user_id: 'u2' },
      { session_id: 'a', message: assistant('First') },
    ]);
    expect(logs.map((log) => [log.user, log.session, log.events.map(brief)])).toEqual([
      ['u1', 'a', ['user: One', 'assistant: First']],
      ['u2', 'b', ['user: Two']],
    ]);
    expect(logs[0]?.events[0]?.at).toBe('2026-10-01T09:00:00.000Z');
  });

  it('reports what it cannot read, and goes on', () => {
    const read = readValues([request, { messages: [{ text: 'x' }] }, { model: 'text-embedding-3-small', input: 'x' }]);
    expect(read.events.map(brief)).toEqual(['user: Is it open?']);
    expect(read.faults).toEqual([{ line: 2, reason: expect.stringContaining('`messages`') }]);
    expect(read.leftOut).toEqual({ 'value that holds no conversation': 1 });
  });

  it('throws on no input', () => {
    const words = [
      'role',
      'content',
      'type',
      'messages',
      'text',
      'tool_calls',
      'output',
      'input',
      'request',
      'response',
      'choices',
      'message',
      'parts',
      'steps',
      'finishReason',
      'toolResult',
      'state',
      'usage',
      'user',
      'assistant',
      'tool',
      'ai',
      'tool-result',
      'shell_call_output',
      'constructor',
      'toString',
      'id',
      'delta',
      'model',
      'inputBodyJson',
    ];
    const word = fc.constantFrom(...words);
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(word, fc.constantFrom(null, 1, true)),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(word, tie('value'), { maxKeys: 5 }),
      ),
    }));
    const check = fc.property(value, fc.constantFrom('strands', 'bedrock-invocation-log'), (odd, format) => {
      const values = [
        odd,
        assistant(odd),
        assistant([odd]),
        { messages: [user('x'), odd] },
        { request, response: odd },
      ];
      const { faults } = readValues(JSON.parse(JSON.stringify(values)), format);
      expect(faults.filter(({ reason }) => reason.includes('was not taken'))).toEqual([]);
    });
    fc.assert(check, { seed: 6, numRuns: 400 });
  });
});

describe('streams', () => {
  it('joins the chunks of each chat completion', () => {
    const chunk = (id: string, delta: object) => ({
      id,
      object: 'chat.completion.chunk',
      choices: [{ index: 0, delta }],
    });
    const read = readValues([
      request,
      chunk('a', { tool_calls: [{ index: 0, id: 'c', function: { name: 'hours', arguments: '{"day"' } }] }),
      chunk('a', { tool_calls: [{ index: 0, function: { arguments: ':1}' } }] }),
      { id: 'a', object: 'chat.completion.chunk', choices: [], usage: { total_tokens: 9 } },
      chunk('b', { content: 'Until ' }),
      chunk('b', { content: 'six.' }),
    ]);
    expect(sessionsOf(read)).toEqual([['user: Is it open?', 'call c hours {"day":1}'], ['assistant: Until six.']]);
    expect(read.events[1]?.tokens).toBe(9);
  });

  it('takes the finished items of a Responses stream that broke off', () => {
    const events = [
      { type: 'response.created', response: { id: 'r', output: [] } },
      { type: 'response.output_item.done', item: assistant('Until six.') },
    ];
    expect(sessionsOf(readValues([{ request, response: events }]))).toEqual([EXCHANGE]);
  });
});

describe('the Vercel AI SDK', () => {
  const usage = {
    inputTokens: { total: 10, noCache: 10, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 2, text: 2, reasoning: 0 },
  };

  it('gives the same events from a result, its steps and its messages', async () => {
    const call = (toolCallId: string, day: number) =>
      ({ type: 'tool-call', toolCallId, toolName: 'hours', input: JSON.stringify({ day }) }) as const;
    const answers = [
      { content: [call('a', 1), call('b', 9)], finishReason: { unified: 'tool-calls', raw: '' } as const },
      { content: [{ type: 'text', text: 'Until six.' } as const], finishReason: { unified: 'stop', raw: '' } as const },
    ].map((answer) => ({ ...answer, usage, warnings: [] }));
    const hours = tool({
      inputSchema: jsonSchema<{ day: number }>({ type: 'object' }),
      execute: async ({ day }) => (day < 8 ? { closes: 18 } : Promise.reject(new Error('no such day'))),
    });
    const model = new MockLanguageModelV3({
      doGenerate: async () => answers.shift() ?? Promise.reject(new Error('Done.')),
    });
    const result = await generateText({ model, prompt: 'Is it open?', tools: { hours }, stopWhen: stepCountIs(2) });
    const saved = (...values: unknown[]) => readValues(JSON.parse(JSON.stringify(values)));

    const expected = [
      'user: Is it open?',
      'call a hours {"day":1}',
      'call b hours {"day":9}',
      'result a {"closes":18}',
      'error b no such day',
      'assistant: Until six.',
    ];
    const whole = saved({ input: { prompt: 'Is it open?' }, output: result });
    expect(whole.format).toBe('vercel-ai');
    expect(whole.events.flatMap(({ tokens }) => tokens ?? [])).toEqual([12, 12]);
    expect(sessionsOf(whole, saved(user('Is it open?'), ...result.response.messages))).toEqual([expected]);
    expect(sessionsOf(saved(...result.steps))).toEqual([expected.slice(1)]);
  });

  it('finds the prompt of version 4 steps in what they sent', () => {
    const toolCalls = [{ toolCallId: 'a', toolName: 'hours', args: {} }];
    const { events } = readValues([
      {
        stepType: 'initial',
        text: '',
        toolCalls,
        toolResults: [{ toolCallId: 'a', result: 18 }],
        finishReason: 'tool-calls',
        usage: { promptTokens: 3, completionTokens: 1 },
        request: { body: JSON.stringify(request) },
      },
      { stepType: 'tool-result', text: 'Until six.', finishReason: 'stop' },
    ]);
    expect(events.map(brief)).toEqual(['user: Is it open?', 'call a hours {}', 'result a 18', 'assistant: Until six.']);
    expect(events[1]?.tokens).toBe(4);
  });

  it('reads the durations and the approved calls of version 7', () => {
    const result = (toolCallId: string) => ({ type: 'tool-result', toolCallId, output: 'paid' });
    const content = [{ type: 'tool-call', toolCallId: 'b', toolName: 'pay', input: {} }, result('b')];
    const steps = [
      { content, finishReason: 'tool-calls', performance: { responseTimeMs: 700, toolExecutionMs: { b: 40 } } },
    ];
    const { events } = readValues([{ steps, initialResponseMessages: [{ role: 'tool', content: [result('a')] }] }]);
    expect(events.map((event) => [brief(event), event.durationMs])).toEqual([
      ['result a paid', undefined],
      ['call b pay {}', 700],
      ['result b paid', 40],
    ]);
  });

  it("names the session after a chat's id", () => {
    const messages = [{ role: 'user', parts: [{ type: 'text', text: 'Hi' }] }];
    expect(readValues([{ id: 'chat-1', messages }]).logs).toMatchObject([{ session: 'chat-1', source: 'vercel-ai' }]);
  });
});

describe("the files of Strands' session managers", () => {
  const stored = (number: number, text: string, redact_message: object | null = null) => ({
    message: user([{ text }]),
    message_id: number,
    redact_message,
    created_at: `2026-10-01T09:00:0${number}+00:00`,
  });

  it('reads them as one session, keeping a repeat and a redaction', () => {
    const read = readValues([
      { session_id: 's1', session_type: 'AGENT' },
      { agent_id: 'default', state: {}, conversation_manager_state: {} },
      stored(0, 'yes'),
      stored(1, 'yes'),
      stored(2, 'rude', user([{ text: '[redacted]' }])),
    ]);
    expect(read).toMatchObject({ format: 'strands', leftOut: { "agent's state": 1 } });
    expect(read.logs.map((log) => log.session)).toEqual(['s1', 's1', 's1']);
    expect(sessionsOf(read)).toEqual([['user: yes', 'user: yes', 'user: [redacted]']]);
  });
});

describe('Bedrock invocation logs', () => {
  const record = (inputBodyJson: unknown, outputBodyJson: unknown, fields: object = {}) => ({
    schemaType: 'ModelInvocationLog',
    timestamp: '2026-10-01T09:00:00Z',
    modelId: 'vendor.model-v1',
    input: { inputBodyJson, inputTokenCount: 20 },
    output: { outputBodyJson, outputTokenCount: 3 },
    ...fields,
  });
  const llama =
    '<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\nIs it open?<|eot_id|><|start_header_id|>assistant<|end_header_id|>';
  const piece = (text: string, contentBlockIndex: number) => ({
    contentBlockDelta: { delta: { text }, contentBlockIndex },
  });

  it.each<[string, unknown, unknown]>([
    ['Converse', { messages: spoken.slice(0, 1) }, converse],
    ['a Converse stream', request, [{ messageStart: { role: 'assistant' } }, piece('Until ', 0), piece('six.', 1)]],
    ['Claude', request, claude],
    ["Claude's text completions", { prompt: '\n\nHuman: Is it open?\n\nAssistant:' }, { completion: 'Until six.' }],
    ['a Llama stream', { prompt: llama }, [{ generation: 'Until ' }, { generation: 'six.' }]],
    ['Titan', { inputText: 'Is it open?' }, { results: [{ outputText: 'Until six.' }] }],
    ['Mistral', { prompt: '<s>[INST] Is it open? [/INST]' }, { outputs: [{ text: 'Until six.' }] }],
    ['Cohere', { message: 'Is it open?' }, { text: 'Until six.' }],
  ])('reads %s', (_model, sent, received) => {
    const { format, events } = readValues([record(sent, received)]);
    expect(format).toBe('bedrock-invocation-log');
    expect(events.map(brief)).toEqual(EXCHANGE);
    expect(events[1]).toMatchObject({ tokens: 23, at: '2026-10-01T09:00:00.000Z' });
  });

  it("joins a streamed call, and stores it once with the next request's history", () => {
    const use = { type: 'tool_use', id: 't', name: 'hours', input: {} };
    const json = (partial_json: string) => ({ type: 'content_block_delta', index: 0, delta: { partial_json } });
    const stream = [
      { type: 'message_start', message: { usage: { input_tokens: 30, output_tokens: 1 } } },
      { type: 'content_block_start', index: 0, content_block: use },
      json('{"day": '),
      json('1}'),
      { type: 'message_delta', usage: { output_tokens: 5 } },
      { type: 'message_stop', 'amazon-bedrock-invocationMetrics': { invocationLatency: 800 } },
    ];
    const messages = [
      ...request.messages,
      assistant([{ ...use, input: { day: 1 } }]),
      user([{ type: 'tool_result', tool_use_id: 't', content: '18' }]),
    ];
    const named = { requestMetadata: { userId: 'u', sessionId: 's' } };
    const { logs, events } = readValues([record(request, stream, named), record({ messages }, claude, named)]);
    expect(logs).toMatchObject([{ user: 'u', session: 's' }]);
    expect(events.map(brief)).toEqual([
      'user: Is it open?',
      'call t hours {"day":1}',
      'result t 18',
      'assistant: Until six.',
    ]);
    expect(events[1]).toMatchObject({ tokens: 35, durationMs: 800 });
  });

  const message = JSON.stringify(record(request, claude));
  it.each([
    { events: [{ message }] },
    { logEvents: [{ message }] },
    { message },
    { results: [[{ field: '@message', value: message }]] },
  ])('takes records out of CloudWatch export %#', (wrapped) => {
    expect(sessionsOf(readValues([wrapped]))).toEqual([EXCHANGE]);
  });

  it('reports bodies kept in S3, embeddings and failed calls', () => {
    const read = readValues([
      record(null, claude, { input: { inputBodyS3Path: 's3://bucket/key' } }),
      record({ inputText: 'x' }, { embedding: [0] }, { modelId: 'amazon.titan-embed-text-v2:0' }),
      record({ system: 'Be brief.', ...request }, undefined, { errorCode: 'ThrottlingException' }),
    ]);
    expect(read.faults).toEqual([{ line: 1, reason: expect.stringContaining('S3') }]);
    expect(read.leftOut).toEqual({ 'call that is no chat': 1, 'error from a model provider': 1 });
    expect(sessionsOf(read)).toEqual([['assistant: Until six.'], ['system: Be brief.', 'user: Is it open?']]);
  });
});
