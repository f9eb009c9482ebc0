import { describe, expect, it } from 'vitest';
import { eventsOfMessages } from '../../lib/memory/capture/formats/messages/index.js';
import { tokensIn } from '../../lib/memory/capture/formats/messages/usage.js';
import { assistant, brief, calling, system, user } from './chat-fixtures.js';

function read(...messages: unknown[]) {
  const leftOut: string[] = [];
  const events = eventsOfMessages(messages, (what) => leftOut.push(what));
  return { events, lines: events.map(brief), leftOut };
}

describe('OpenAI chat messages', () => {
  it('keeps the text of content arrays, takes null content beside a call, and reports an image', () => {
    const { lines, leftOut } = read(
      { role: 'Developer', content: [{ type: 'text', text: 'Be brief.' }] },
      user([
        { type: 'text', text: 'Which bin is this?' },
        { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
      ]),
      calling('c1', 'bins', { aisle: 4 }),
      { role: 'TOOL', tool_call_id: 'c1', content: [{ type: 'text', text: 'B7' }] },
      { ...assistant(null), refusal: 'I cannot say.' },
    );
    expect(lines).toEqual([
      'system: Be brief.',
      'user: Which bin is this?',
      'call c1 bins {"aisle":4}',
      'result c1 B7',
      'assistant: I cannot say.',
    ]);
    expect(leftOut).toEqual(['image']);
  });

  it('pairs legacy function calls by name, and tells a repeated call from the first', () => {
    const round = [
      { ...assistant(null), function_call: { name: 'poll', arguments: '{}' } },
      { role: 'function', name: 'poll', content: 'busy' },
    ];
    const calls = read(...round, ...round).events.map((event) => ('call' in event ? event.call : ''));
    expect([calls[1], calls[3]]).toEqual([calls[0], calls[2]]);
    expect(calls[0]).not.toBe(calls[2]);
  });

  it('reads custom tools, broken arguments, numeric ids and reasoning', () => {
    const tool_calls = [
      { id: 7, type: 'custom', custom: { name: 'sql', input: 'SELECT 1' } },
      { id: 8, function: { name: 'sum', arguments: '{"a":' } },
    ];
    expect(read({ ...assistant(''), reasoning_content: 'Two steps.', tool_calls }).lines).toEqual([
      'plan: Two steps.',
      'call 7 sql "SELECT 1"',
      'call 8 sum "{\\"a\\":"',
    ]);
  });

  it("does not take a harness's text for the user's", () => {
    const { events } = read(
      user('<system-reminder>Always use tabs.</system-reminder>\nFix the build.'),
      user('## Conversation Summary\n* The user likes tabs'),
      user('What does <system-reminder> mean?'),
    );
    expect(events.map(({ type }) => type)).toEqual(['system', 'user', 'system', 'user']);
    expect(events[1]).toMatchObject({ text: 'Fix the build.' });
  });

  it("keeps a tool's own records whole, however they look", () => {
    const rows = [
      { type: 'file', name: 'a.txt' },
      { text: 'x', score: 1 },
    ];
    expect(read({ role: 'tool', tool_call_id: 'c', content: rows }).lines).toEqual([
      `result c ${JSON.stringify(rows)}`,
    ]);
  });
});

describe('Responses items', () => {
  it('reads reasoning, built-in and hosted tools', () => {
    const failed = [{ stdout: '', stderr: 'no rule', outcome: { type: 'exit', exit_code: 2 } }];
    const { lines, leftOut } = read(
      { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Build first.' }] },
      { type: 'reasoning', summary: [], encrypted_content: 'AAAA' },
      { type: 'shell_call', call_id: 's', action: { commands: ['make'] } },
      { type: 'shell_call_output', call_id: 's', output: failed },
      { type: 'apply_patch_call', call_id: 'p', operation: { path: 'a' } },
      { type: 'apply_patch_call_output', call_id: 'p', status: 'failed', output: 'no match' },
      {
        type: 'code_interpreter_call',
        id: 'i',
        code: '1+1',
        status: 'completed',
        outputs: [
          { type: 'logs', logs: '2' },
          { type: 'image', url: 'u' },
        ],
      },
      { type: 'web_search_call', id: 'w', status: 'searching', action: { query: 'make' } },
    );
    expect(lines).toEqual([
      'plan: Build first.',
      'call s shell {"commands":["make"]}',
      'error s no rule',
      'call p apply_patch {"path":"a"}',
      'error p no match',
      'call i code_interpreter {"code":"1+1"}',
      'result i 2',
      'call w web_search {"query":"make"}',
    ]);
    expect(leftOut).toEqual(['hidden reasoning block', 'image']);
  });

  it('logs an approved MCP call once, and a denied one as blocked', () => {
    const asks = (id: string) => ({ type: 'mcp_approval_request', id, name: 'drop', arguments: '{}' });
    const { lines } = read(
      asks('a'),
      { type: 'mcp_approval_response', approval_request_id: 'a', approve: false, reason: 'Not now' },
      asks('b'),
      { type: 'mcp_approval_response', approval_request_id: 'b', approve: true },
      { type: 'mcp_call', id: 'm', approval_request_id: 'b', name: 'drop', arguments: '{}', error: 'locked' },
    );
    expect(lines).toEqual(['call a drop {}', 'blocked a Not now', 'call b drop {}', 'error b locked']);
  });
});

describe('Anthropic and Bedrock blocks', () => {
  it('reads thinking, server tools, error flags and cited text', () => {
    const { lines } = read(
      assistant([
        { type: 'thinking', thinking: 'Look it up.', signature: 'AAAA' },
        { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'tides' } },
        { type: 'web_search_tool_result', tool_use_id: 's', content: [{ title: 'Tides', encrypted_content: 'AAAA' }] },
        { type: 'text', text: 'High tide is at ' },
        { type: 'text', text: 'noon', citations: [{ url: 'u' }] },
        { type: 'text', text: '.' },
        { type: 'tool_use', id: 't', name: 'book', input: {} },
      ]),
      user([
        { type: 'tool_result', tool_use_id: 't', is_error: true, content: [{ type: 'text', text: 'full' }] },
        { type: 'text', text: 'Try Friday.' },
      ]),
    );
    expect(lines).toEqual([
      'plan: Look it up.',
      'call s web_search {"query":"tides"}',
      'result s [{"title":"Tides"}]',
      'assistant: High tide is at noon.',
      'call t book {}',
      'error t full',
      'user: Try Friday.',
    ]);
  });

  it('reads Converse blocks, and a call that a Strands hook cancelled as blocked', () => {
    const result = (toolUseId: string, status: string, ...content: object[]) => ({
      toolResult: { toolUseId, status, content },
    });
    const { lines, leftOut } = read(
      system([{ text: 'Be brief.' }, { cachePoint: { type: 'default' } }]),
      assistant([
        { reasoningContent: { reasoningText: { text: 'Count.' } } },
        { toolUse: { toolUseId: 'a', name: 'count', input: {} } },
      ]),
      user([
        result('a', 'success', { json: { n: 3 } }, { image: { format: 'png', source: { bytes: 'AAAA' } } }),
        result('b', 'error', { text: 'gone' }),
        result('c', 'error', { text: 'Tool cancelled by hook' }),
        { document: { name: 'd', source: { bytes: 'AAAA' } } },
      ]),
    );
    expect(lines).toEqual([
      'system: Be brief.',
      'plan: Count.',
      'call a count {}',
      'result a {"n":3}',
      'error b gone',
      'blocked c Tool cancelled by hook',
    ]);
    expect(leftOut).toEqual(['image', 'file']);
  });
});

describe('Vercel AI SDK messages', () => {
  it('reads a denied approval as one blocked result', () => {
    const { lines } = read(
      assistant([
        { type: 'tool-call', toolCallId: 'a', toolName: 'pay', input: { sum: 5 } },
        { type: 'tool-approval-request', approvalId: 'ok?', toolCallId: 'a' },
      ]),
      { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'ok?', approved: false, reason: 'No' }] },
      { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'a', output: { type: 'execution-denied' } }] },
      { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'b', result: 'late', isError: true }] },
    );
    expect(lines).toEqual(['call a pay {"sum":5}', 'blocked a No', 'error b late']);
  });

  it("reads the states of UI parts, with a step's calls before its results", () => {
    const part = (toolCallId: string, state: string, rest: object) => ({
      type: 'tool-pay',
      toolCallId,
      state,
      input: {},
      ...rest,
    });
    const old = { state: 'result', toolCallId: 'e', toolName: 'pay', args: {}, result: 'paid' };
    const parts = [
      { type: 'step-start' },
      part('a', 'output-error', { errorText: 'declined' }),
      part('b', 'output-available', { output: { ok: 1 } }),
      { type: 'step-start' },
      part('c', 'output-denied', { approval: { approved: false } }),
      part('d', 'input-streaming', {}),
      { type: 'tool-invocation', toolInvocation: old },
    ];
    const { lines, leftOut } = read({ role: 'assistant', parts });
    expect(lines).toEqual([
      'call a pay {}',
      'call b pay {}',
      'error a declined',
      'result b {"ok":1}',
      'call c pay {}',
      'call e pay {}',
      'blocked c',
      'result e paid',
    ]);
    expect(leftOut).toEqual(['unfinished tool call']);
  });
});

describe('LangChain messages', () => {
  const conversation = [
    ['human', 'HumanMessage', { content: 'Stock?' }],
    [
      'ai',
      'AIMessage',
      {
        content: [{ type: 'tool_use', id: 'a', name: 'stock', input: { sku: 1 } }],
        tool_calls: [{ id: 'a', name: 'stock', args: { sku: 1 } }],
        usage_metadata: { input_tokens: 9, output_tokens: 2, total_tokens: 11 },
      },
    ],
    ['tool', 'ToolMessage', { content: 'unknown sku', tool_call_id: 'a', status: 'error' }],
  ] as const;

  it.each<[string, (type: string, name: string, fields: object) => object]>([
    ['plain dicts', (type, _name, fields) => ({ type, ...fields })],
    ['messages_to_dict', (type, _name, data) => ({ type, data })],
    [
      'constructors',
      (_type, name, kwargs) => ({ lc: 1, type: 'constructor', id: ['langchain_core', 'messages', name], kwargs }),
    ],
  ])('reads %s', (_how, write) => {
    const { lines, events } = read(...conversation.map(([type, name, fields]) => write(type, name, fields)));
    expect(lines).toEqual(['user: Stock?', 'call a stock {"sku":1}', 'error a unknown sku']);
    expect(events.map(({ tokens }) => tokens)).toEqual([undefined, 11, undefined]);
  });

  it('reads tuples, standard blocks and calls kept as the provider sent them', () => {
    const blocks = [
      { type: 'reasoning', reasoning: 'Easy.' },
      { type: 'tool_call', id: 'a', name: 'f', args: {} },
    ];
    const { tool_calls } = calling('b', 'g', {});
    expect(
      read(
        ['human', 'Go'],
        { type: 'ai', content: blocks },
        { type: 'ai', content: '', additional_kwargs: { tool_calls } },
      ).lines,
    ).toEqual(['user: Go', 'plan: Easy.', 'call a f {}', 'call b g {}']);
  });
});

it('counts cached input once for each provider', () => {
  expect(tokensIn({ input_tokens: 5, cache_read_input_tokens: 100, output_tokens: 2 })).toBe(107);
  expect(tokensIn({ prompt_tokens: 105, prompt_tokens_details: { cached_tokens: 100 }, completion_tokens: 2 })).toBe(
    107,
  );
  expect(tokensIn({ inputTokens: { total: 105, cacheRead: 100 }, outputTokens: { total: 2 } })).toBe(107);
  expect(tokensIn({})).toBeUndefined();
});
