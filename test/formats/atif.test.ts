import { describe, expect, it } from 'vitest';
import { readValues } from './support.js';
import { type Line, timeAt, told } from './transcripts/lines.js';

const trajectory = (steps: Line[], more: Line = {}): Line => ({
  schema_version: 'ATIF-v1.8',
  session_id: 'run',
  agent: { name: 'tester', version: '1' },
  steps: steps.map((step, n) => ({ step_id: n + 1, message: '', ...step })),
  ...more,
});
const ask = (message: unknown): Line => ({ source: 'user', message });
const act = (ids: string[], results: Line[], more: Line = {}): Line => ({
  source: 'agent',
  tool_calls: ids.map((id) => ({ tool_call_id: id, function_name: 'run', arguments: { id } })),
  observation: { results },
  ...more,
});
const read = (...steps: Line[]) => readValues([trajectory(steps)]);

describe('an ATIF trajectory', () => {
  it('pairs results in any order, and puts the figures of a step on its first event', () => {
    const metrics = { prompt_tokens: 100, cached_tokens: 60, completion_tokens: 20, cost_usd: 0.01 };
    const results = [
      { source_call_id: 'b', content: 'gone', extra: { is_error: true } },
      { source_call_id: 'a', content: 'fine' },
    ];
    const { format, events } = read(
      ask('Go.'),
      act(['a', 'b'], results, { reasoning_content: 'Both.', message: 'Now.', metrics, timestamp: timeAt(4) }),
    );
    expect(format).toBe('atif');
    expect(told(events)).toEqual([
      'user: Go.',
      'plan: Both.',
      'assistant: Now.',
      'call a: run',
      'call b: run',
      'failed b: gone',
      'result a: fine',
    ]);
    expect(events.filter((event) => 'tokens' in event)).toMatchObject([
      { type: 'plan', tokens: 120, costUsd: 0.01, at: timeAt(4) },
    ]);
  });

  it('gives a result that names no call to the last one, or else to the environment', () => {
    const { events } = read(
      act(['a', 'b'], [{ content: 'screen' }]),
      act([], [{ content: 'prompt' }]),
      act([], [{ content: 'summary' }], { source: 'system' }),
    );
    expect(told(events).slice(2)).toEqual(['result b: screen', 'state: prompt', 'system: summary']);
  });

  it('keeps the text of multimodal content, and reports the rest', () => {
    const parts = [
      { type: 'text', text: 'Look.' },
      ...['image', 'audio'].map((type) => ({ type, source: { path: 'a' } })),
    ];
    const { events, leftOut } = read(ask(parts), act(['a'], [{ source_call_id: 'a', content: parts }]));
    expect(told(events)).toEqual(['user: Look.', 'call a: run', 'result a: Look.']);
    expect(leftOut).toEqual({ image: 2, 'audio clip': 2 });
  });

  it('adds a continuation to its session, without the context that it copied', () => {
    const { logs, events, leftOut } = readValues([
      trajectory([ask('Go.'), act(['a'], [])], { continued_trajectory_ref: 'next.json' }),
      trajectory([{ ...ask('Go.'), is_copied_context: true }, act(['b'], [])]),
    ]);
    expect(logs.map(({ session }) => session)).toEqual(['run', 'run']);
    expect(told(events)).toEqual(['user: Go.', 'call a: run', 'call b: run']);
    expect(new Set(events.map(({ id }) => id)).size).toBe(3);
    expect(leftOut).toEqual({ 'step of copied context': 1 });
  });

  it('makes a session of each embedded subagent, whose prompt is no word of the user', () => {
    const inner = trajectory([ask('Dig.')], { trajectory_id: 'b' });
    const child = trajectory([ask('Search.')], { trajectory_id: 'a', subagent_trajectories: [inner] });
    const { logs, events } = readValues([trajectory([ask('Go.')], { subagent_trajectories: [child] })]);
    expect(logs.map(({ session }) => session)).toEqual(['run', 'run:a', 'run:a:b']);
    expect(told(events)).toEqual(['user: Go.', 'system: Search.', 'system: Dig.']);
  });

  it('uses the totals only when no step has figures', () => {
    const totals = { final_metrics: { total_prompt_tokens: 90, total_completion_tokens: 9, total_cost_usd: 2 } };
    const steps = [act(['a'], [], { metrics: { cost_usd: 0.5 } }), act(['b'], [])];
    expect(readValues([trajectory(steps, totals)]).events[0]).toMatchObject({ tokens: 99, costUsd: 0.5 });
  });

  it('names a run without an id by its opening', () => {
    const sessionOf = (...steps: Line[]) => readValues([trajectory(steps, { session_id: null })]).logs[0]?.session;
    expect(sessionOf(ask('Go.'), act(['a'], []), ask('More.'))).toBe(sessionOf(ask('Go.'), act(['a'], [])));
    expect(sessionOf(ask('Go.'), act(['b'], []))).not.toBe(sessionOf(ask('Go.'), act(['a'], [])));
  });

  it('names what is wrong, and reads the rest', () => {
    const { events, faults } = readValues([
      trajectory([{ source: 'robot' }, { source: 'USER', message: 'Go.' }]),
      { schema_version: 'ATIF-v1.0' },
    ]);
    expect(told(events)).toEqual(['user: Go.']);
    expect(faults.map(({ reason }) => reason)).toEqual([
      'steps[0].source must be system, user or agent',
      'an ATIF trajectory has no list of `steps`',
    ]);
  });
});
