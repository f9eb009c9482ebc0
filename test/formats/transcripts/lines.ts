import type { LogEvent } from '../../../lib/memory/capture/log.js';

export type Line = Record<string, unknown>;

export const timeAt = (second: number): string => new Date(Date.UTC(2026, 2, 3, 9, 0, second)).toISOString();

/** Each event in a few words, such as `user: Hello` or `failed c1: No such file`. */
export function told(events: readonly LogEvent[]): string[] {
  return events.map((event) => {
    if (event.type === 'tool_call') return `call ${event.call}: ${event.tool}`;
    if (event.type !== 'tool_result') return `${event.type}: ${event.text ?? ''}`;
    return `${event.blocked ? 'blocked' : event.error ? 'failed' : 'result'} ${event.call}: ${event.text}`;
  });
}

export function wordsOfUser(events: readonly LogEvent[]): string[] {
  return events.flatMap((event) => (event.type === 'user' ? [event.text] : []));
}

export const claude = {
  /** Gives each line its session, id and time. */
  transcript: (sessionId: string, lines: readonly Line[], start = 0): Line[] =>
    lines.map((line, n) => ({
      sessionId,
      uuid: `${sessionId}-${n}`,
      isSidechain: false,
      timestamp: timeAt(start + n),
      ...line,
    })),
  user: (content: unknown, more: Line = {}): Line => ({ type: 'user', message: { role: 'user', content }, ...more }),
  answer: (id: string, block: Line, outputTokens = 10): Line => ({
    type: 'assistant',
    message: {
      id,
      role: 'assistant',
      content: [block],
      usage: {
        input_tokens: 3,
        cache_read_input_tokens: 900,
        cache_creation_input_tokens: 97,
        output_tokens: outputTokens,
      },
    },
  }),
  bash: (id: string, command: string, description = 'Run it'): Line => ({
    type: 'tool_use',
    id,
    name: 'Bash',
    input: { command, description },
  }),
  result: (id: string, content: unknown, isError?: boolean, more: Line = {}): Line =>
    claude.user([{ type: 'tool_result', tool_use_id: id, content, is_error: isError }], more),
};

export const codex = {
  rollout: (meta: Line, lines: readonly Line[], start = 0): Line[] =>
    [{ type: 'session_meta', payload: meta }, ...lines].map((line, n) => ({ timestamp: timeAt(start + n), ...line })),
  item: (payload: Line): Line => ({ type: 'response_item', payload }),
  event: (payload: Line): Line => ({ type: 'event_msg', payload }),
  message: (role: string, ...texts: string[]): Line =>
    codex.item({
      type: 'message',
      role,
      content: texts.map((text) => ({ type: role === 'assistant' ? 'output_text' : 'input_text', text })),
    }),
  call: (id: string, name: string, input: Line): Line =>
    codex.item({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) }),
  output: (id: string, output: unknown): Line => codex.item({ type: 'function_call_output', call_id: id, output }),
};

export const langsmith = {
  /** A run of the trace `trace`, which lasts from one second to another. */
  run: (trace: string, id: string, type: string, [start, end]: readonly [number, number], more: Line): Line => ({
    id,
    trace_id: trace,
    parent_run_id: id === trace ? null : trace,
    session_id: 'the-project',
    run_type: type,
    name: type,
    start_time: timeAt(start).slice(0, -1),
    end_time: timeAt(end).slice(0, -1),
    ...more,
  }),
  model: (sent: readonly Line[], message: Line): Line => ({
    inputs: { messages: [sent] },
    outputs: { generations: [[{ text: '', message }]] },
  }),
  human: (content: string): Line => ({ type: 'human', content }),
  ai: (content: string, ...calls: Line[]): Line => ({ type: 'ai', content, tool_calls: calls }),
  tool: (id: string, content: string): Line => ({ type: 'tool', tool_call_id: id, content, status: 'success' }),
};
