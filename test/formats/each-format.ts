import { logbook, outcome, wrongTable } from '../support/logs.js';
import { assistant, calling, completion, system, user } from './chat-fixtures.js';
import { CHAT } from './intake-fixtures.js';
import { otlp, turn } from './otel-fixtures.js';
import { claude, codex, langsmith, timeAt } from './transcripts/lines.js';

const [ASK, ANSWER, RESULT] = ['Is it open?', 'Until six.', 'closes: 18'];
const input = { day: 1 };
const named = { user_id: 'u1', session_id: 's1' };
const usage = { input_tokens: 30, output_tokens: 5, total_tokens: 35 };

const chunk = (delta) => ({ id: 'k', object: 'chat.completion.chunk', created: 1_790_000_000, choices: [{ delta }] });
const toolUse = { type: 'tool_use', id: 'c1', name: 'hours', input };
const converse = [
  user([{ text: ASK }]),
  assistant([{ toolUse: { toolUseId: 'c1', name: 'hours', input } }]),
  user([{ toolResult: { toolUseId: 'c1', status: 'success', content: [{ json: { closes: 18 } }] } }]),
];
const invocation = (inputBodyJson, outputBodyJson) => ({
  schemaType: 'ModelInvocationLog',
  timestamp: timeAt(0),
  modelId: 'vendor.model-v1',
  requestMetadata: named,
  input: { inputBodyJson, inputTokenCount: 20 },
  output: { outputBodyJson, outputTokenCount: 3 },
});
const { run, model, human, ai, tool } = langsmith;
const graph = [human(ASK), ai('', { id: 'c1', name: 'hours', args: input }), tool('c1', RESULT)];
const vercelCall = { type: 'tool-call', toolCallId: 'c1', toolName: 'hours', input };

/** For each format, the values of a small file with a question, a call, its result and an answer. */
export const EACH_FORMAT: Record<string, unknown[]> = {
  somni: [
    logbook()([...wrongTable(), outcome(true)], { user: 'u1', tags: ['eu'], offset: 0 }),
    { session: 's2', messages: CHAT },
  ],
  'claude-code': claude.transcript('s1', [
    claude.user(`<system-reminder>Be brief.</system-reminder>\n${ASK}`, { cwd: '/shop' }),
    claude.answer('m1', claude.bash('c1', 'hours')),
    claude.result('c1', RESULT, false, { toolUseResult: { stdout: RESULT, interrupted: false } }),
    claude.answer('m2', { type: 'text', text: ANSWER }),
  ]),
  codex: codex.rollout({ id: 's1', cwd: '/shop' }, [
    codex.event({ type: 'user_message', message: ASK }),
    codex.message('user', ASK),
    codex.call('c1', 'shell', { command: ['bash', '-lc', 'hours'] }),
    codex.output('c1', JSON.stringify({ output: RESULT, metadata: { exit_code: 0, duration_seconds: 1 } })),
    codex.event({ type: 'token_count', info: { last_token_usage: usage } }),
    codex.message('assistant', ANSWER),
  ]),
  atif: [
    {
      schema_version: 'ATIF-v1.4',
      session_id: 's1',
      agent: { name: 'clerk' },
      steps: [
        { step_id: 1, timestamp: timeAt(0), source: 'user', message: ASK },
        {
          step_id: 2,
          source: 'agent',
          message: [{ type: 'text', text: ANSWER }],
          metrics: { prompt_tokens: 30, completion_tokens: 5, cost_usd: 0.01 },
          tool_calls: [{ tool_call_id: 'c1', function_name: 'hours', arguments: input }],
          observation: { results: [{ source_call_id: 'c1', content: RESULT }] },
        },
      ],
    },
  ],
  otel: [otlp(turn({ 'session.id': 's1' }).slice(-3)), ...turn({ 'user.id': 'u1' }, 'cd'.repeat(16)).slice(-3)],
  'bedrock-invocation-log': [
    invocation({ messages: converse }, [{ contentBlockDelta: { delta: { text: ANSWER }, contentBlockIndex: 0 } }]),
    {
      logEvents: [{ message: JSON.stringify(invocation({ prompt: `[INST] ${ASK} [/INST]` }, { generation: ANSWER })) }],
    },
  ],
  langsmith: [
    run('t1', 't1', 'chain', [0, 6], { inputs: { input: ASK }, extra: { metadata: named }, feedback_stats: {} }),
    run('t1', 'l1', 'llm', [0, 1], model(graph.slice(0, 1), graph[1])),
    run('t1', 'x1', 'tool', [2, 3], { name: 'hours', inputs: input, outputs: { output: graph[2] } }),
    run('t1', 'l2', 'llm', [4, 5], { ...model(graph, ai(ANSWER)), total_tokens: 35, total_cost: '0.01' }),
  ],
  langchain: [
    {
      config: { configurable: { thread_id: 's1' } },
      checkpoint: { channel_values: { messages: [...graph, { ...ai(ANSWER), usage_metadata: usage }] } },
    },
    { messages: [{ lc: 1, type: 'constructor', id: ['langchain', 'HumanMessage'], kwargs: { content: ASK } }] },
  ],
  strands: [
    { session_id: 's1', session_type: 'AGENT' },
    ...converse.map((message, n) => ({ message, message_id: n, redact_message: null, created_at: timeAt(n) })),
  ],
  'vercel-ai': [
    {
      input: { prompt: ASK },
      output: {
        steps: [
          {
            content: [vercelCall, { ...vercelCall, type: 'tool-result', output: RESULT }],
            finishReason: 'tool-calls',
            performance: { responseTimeMs: 700, toolExecutionMs: { c1: 40 } },
          },
          { text: ANSWER, finishReason: 'stop', usage: { totalTokens: 35 }, response: { timestamp: timeAt(2) } },
        ],
      },
    },
    {
      id: 'chat-1',
      messages: [
        { role: 'user', parts: [{ type: 'text', text: ASK }] },
        {
          role: 'assistant',
          parts: [{ ...vercelCall, type: 'tool-hours', state: 'output-available', output: RESULT }],
        },
      ],
    },
  ],
  'bedrock-converse': [
    {
      request: { modelId: 'm', system: [{ text: 'Be brief.' }], messages: converse },
      response: { output: { message: assistant([{ text: ANSWER }]) }, metrics: { latencyMs: 800 } },
    },
  ],
  anthropic: [
    {
      request: {
        system: 'Be brief.',
        metadata: named,
        messages: [
          user(ASK),
          assistant([toolUse]),
          user([{ type: 'tool_result', tool_use_id: 'c1', content: RESULT }]),
        ],
      },
      response: [
        { type: 'message_start', message: { usage } },
        { type: 'content_block_start', index: 0, content_block: { ...toolUse, id: 'c2', input: {} } },
        { type: 'content_block_delta', index: 0, delta: { partial_json: '{"day": 2}' } },
        { type: 'message_delta', usage },
      ],
    },
  ],
  'openai-responses': [
    {
      request: {
        instructions: 'Be brief.',
        input: [
          user([{ type: 'input_text', text: ASK }]),
          { type: 'function_call', call_id: 'c1', name: 'hours', arguments: JSON.stringify(input) },
          { type: 'function_call_output', call_id: 'c1', output: RESULT },
        ],
      },
      response: { id: 'r1', object: 'response', created_at: 1_790_000_000, output: [assistant(ANSWER)], usage },
    },
  ],
  'openai-chat': [
    { request: { messages: [system('Be brief.'), ...CHAT] }, response: completion(assistant(ANSWER), { usage }) },
    { custom_id: 'a', method: 'POST', body: { messages: [user(ASK)] } },
    { custom_id: 'a', response: { status_code: 200, body: completion(calling('c1', 'hours', input)) } },
    chunk({ content: ANSWER }),
    chunk({ tool_calls: [{ index: 0, id: 'c2', function: { name: 'hours', arguments: '{}' } }] }),
  ],
};
