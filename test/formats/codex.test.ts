import { describe, expect, it } from 'vitest';
import { readValues } from './support.js';
import { codex, type Line, timeAt, told, wordsOfUser } from './transcripts/lines.js';

const { rollout, item, event, message, call, output } = codex;
const read = (...lines: Line[]) => readValues(rollout({ id: 's1' }, lines));
const completed = (done: Line): Line => event({ type: 'item_completed', item: done });
const usage = (input: number): Line => ({
  input_tokens: input,
  cached_input_tokens: 50,
  output_tokens: 10,
  total_tokens: input + 10,
});
const count = (last: number, sum: number): Line =>
  event({ type: 'token_count', info: { last_token_usage: usage(last), total_token_usage: usage(sum) } });

describe('a Codex rollout', () => {
  it('stores what both the model and the screen were told once, in either order, and keeps a real repeat', () => {
    const { format, logs, events } = read(
      message('user', 'yes'),
      event({ type: 'user_message', message: 'yes' }),
      event({ type: 'agent_reasoning', text: 'First.' }),
      event({ type: 'agent_reasoning', text: 'Second.' }),
      event({ type: 'agent_message', message: 'Done.' }),
      item({ type: 'reasoning', summary: ['First.', 'Second.'].map((text) => ({ type: 'summary_text', text })) }),
      message('assistant', 'Done.\n<oai-mem-citation>a.md</oai-mem-citation>'),
      completed({ type: 'UserMessage', content: [{ type: 'text', text: 'yes' }] }),
      message('user', '<image name=[Image #1]>', '</image>', 'yes'),
      completed({ type: 'Plan', text: '1. Move it.' }),
      message('assistant', '<proposed_plan>\n1. Move it.\n</proposed_plan>'),
    );
    expect([format, logs[0]?.session]).toEqual(['codex', 's1']);
    expect(told(events)).toEqual([
      'user: yes',
      'plan: First.',
      'plan: Second.',
      'assistant: Done.',
      'user: yes',
      'plan: 1. Move it.',
    ]);
  });

  it.each([
    [
      JSON.stringify({ output: 'no rule', metadata: { exit_code: 2, duration_seconds: 0.3 } }),
      { text: 'no rule', error: true, durationMs: 300 },
    ],
    [
      'Exit code: 0\nWall time: 1.5 seconds\nOutput:\nError: only a word',
      { text: 'Error: only a word', error: false, durationMs: 1500 },
    ],
    [
      'Chunk ID: 1f\nWall time: 0.01 seconds\nProcess exited with code 1\nOutput:\n',
      { text: 'Exit code 1', error: true },
    ],
    [
      [
        { type: 'input_text', text: 'Script failed\nWall time 0.1 seconds\nOutput:\n' },
        { type: 'input_text', text: 'x is not defined' },
      ],
      { error: true },
    ],
    ['apply_patch verification failed: no such lines', { error: true }],
    [
      { content: 'It broke.', success: false },
      { text: 'It broke.', error: true },
    ],
    ['exec command rejected by user', { blocked: true }],
    ['Wall time: 3.1 seconds\naborted by user', { blocked: true }],
  ])('reads the output %j', (written, expected) => {
    expect(read(call('c1', 'shell', { command: ['make'] }), output('c1', written)).events).toMatchObject([
      { call: 'c1', tool: 'shell', input: { command: ['make'] } },
      { call: 'c1', ...expected },
    ]);
  });

  it('gives a command that outlived its call the exit code that a later poll saw', () => {
    const { events } = read(
      call('c1', 'exec_command', { cmd: 'make check' }),
      output('c1', 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\nchecking\n'),
      call('c2', 'write_stdin', { session_id: 7, chars: '' }),
      output('c2', 'Wall time: 1 seconds\nProcess exited with code 2\nOutput:\n3 failed'),
    );
    expect(told(events)[1]).toBe('failed c1: checking\n3 failed');
  });

  it('joins the event of a call’s end to its output, and keeps a call that only an event tells', () => {
    const { events } = read(
      call('c1', 'find', {}),
      event({
        type: 'mcp_tool_call_end',
        call_id: 'c1',
        invocation: { server: 'wiki', tool: 'find' },
        result: { Ok: { isError: true } },
        duration: { secs: 1, nanos: 5e6 },
      }),
      output('c1', 'No page'),
      completed({
        type: 'CommandExecution',
        id: 'c2',
        command: ['/bin/zsh', '-lc', 'make docs'],
        aggregated_output: 'no rule',
        exit_code: 2,
      }),
      event({ type: 'web_search_end', call_id: 'w1', action: { type: 'search', query: 'make' }, results: 'a manual' }),
      item({ type: 'web_search_call', status: 'completed', action: { type: 'search', query: 'make' } }),
    );
    expect(told(events)).toEqual([
      'call c1: find',
      'failed c1: No page',
      'call c2: exec_command',
      'failed c2: no rule',
      'call w1: web_search',
      'result w1: a manual',
    ]);
    expect(events.slice(1, 3)).toMatchObject([{ durationMs: 1005 }, { input: { cmd: 'make docs' } }]);
  });

  const [first, result, last] = [call('c1', 'shell', {}), output('c1', 'ok'), message('assistant', 'Done.')];
  const record = { type: 'token_usage_record', payload: { response_id: 'r1', usage: usage(100) } };
  it.each([
    ['before the items', [count(100, 100), first, result, count(200, 300), last]],
    ['after the result, and again', [first, result, count(100, 100), count(100, 100), last, count(200, 300)]],
    ['beside records of usage', [first, record, record, count(100, 100), result, last, count(200, 300)]],
  ])('counts tokens once when they are written %s', (_, lines) => {
    expect(read(event({ type: 'token_count', info: null }), ...lines).events.map(({ tokens }) => tokens)).toEqual([
      110,
      undefined,
      210,
    ]);
  });

  it('takes only the request for the user’s word', () => {
    const { events, leftOut } = read(
      message('developer', 'Never use the network.'),
      message(
        'user',
        '# AGENTS.md instructions for /repo\n\n<INSTRUCTIONS>Always use yarn.</INSTRUCTIONS>',
        '<environment_context>zsh</environment_context>',
      ),
      message('user', '# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nSplit it.\n'),
      message('user', '<turn_aborted>The user interrupted.</turn_aborted>'),
      {
        type: 'compacted',
        payload: { message: 'I prefer yarn.', replacement_history: [message('user', 'Split it.').payload] },
      },
    );
    expect(wordsOfUser(events)).toEqual(['Split it.']);
    expect(told(events).at(-1)).toBe('system: I prefer yarn.');
    expect(leftOut).toEqual({ 'compacted history': 1 });
    const ofSubagent = rollout({ id: 's2', source: { subagent: 'review' } }, [message('user', 'Review it.')]);
    expect(told(readValues(ofSubagent).events)).toEqual(['system: Review it.']);
  });

  const [parent, child, turn] = ['1', '2', '3'].map((n) => `0190000${n}-0000-7000-8000-000000000000`);
  const copy = [{ type: 'session_meta', payload: { id: parent } }, message('user', 'Old.')];
  it.each([
    ['a pause', {}, [...copy, { ...message('user', 'New.'), timestamp: timeAt(30) }]],
    ['a newer turn', {}, [...copy, event({ type: 'task_started', turn_id: turn }), message('user', 'New.')]],
    [
      'an ordinal',
      { subagent_history_start_ordinal: 3 },
      [...copy, message('user', 'New.')].map((line, n) => ({ ...line, ordinal: n + 1 })),
    ],
  ])('leaves out what a fork copied, up to %s', (_, meta, lines) => {
    const burst = lines.map((line) => ({ timestamp: timeAt(0), ...line }));
    const { logs, leftOut } = readValues(rollout({ id: child, forked_from_id: parent, ...meta }, burst));
    expect(logs).toMatchObject([{ session: child, events: [{ text: 'New.' }] }]);
    expect(leftOut['line copied from a parent session']).toBe(1);
  });

  it('reads the oldest layout, and rollouts joined into one file', () => {
    const old = [
      { id: 's0', timestamp: timeAt(5), instructions: null },
      { record_type: 'state' },
      ...[message('user', 'List.'), first, result].map(({ payload }) => payload),
    ];
    const { logs, faults } = readValues([...old, ...rollout({ id: 's1' }, [last, { type: 'response_item' }])]);
    expect(logs.map(({ session, events }) => [session, events.length, events[0]?.at])).toEqual([
      ['s0', 3, timeAt(5)],
      ['s1', 1, timeAt(1)],
    ]);
    expect(faults).toEqual([{ line: 8, reason: 'a line of type response_item has no `payload`' }]);
  });
});
