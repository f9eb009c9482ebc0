import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readValues } from './support.js';
import { type Line, langsmith, timeAt, told, wordsOfUser } from './transcripts/lines.js';

const { run, model, human, ai, tool } = langsmith;
const callOf = (id: string, city: string): Line => ({ id, name: 'weather', args: { city } });
const question = human('Is it warmer in Oslo or in Lima?');
const calls = ai('', callOf('c1', 'Oslo'), callOf('c2', 'Lima'));
const turn = [question, calls, tool('c1', '3'), tool('c2', 'Try later'), ai('Oslo has 3 degrees.')] as const;
const TOLD = [
  'user: Is it warmer in Oslo or in Lima?',
  'call c1: weather',
  'call c2: weather',
  'result c1: 3',
  'failed c2: Try later',
  'assistant: Oslo has 3 degrees.',
];

const agentTrace = (metadata: Line = {}): [Line, ...Line[]] => [
  run('t1', 't1', 'chain', [0, 9], {
    inputs: { messages: [question] },
    outputs: { messages: turn },
    extra: { metadata },
    total_tokens: 70,
  }),
  run('t1', 'l1', 'llm', [1, 2], { ...model([question], calls), total_tokens: 30, total_cost: '0.002' }),
  run('t1', 'x2', 'tool', [3, 6], {
    name: 'weather',
    inputs: { city: 'Lima' },
    error: "Busy('later')\n\nTraceback (most recent call last):\n  File",
  }),
  run('t1', 'x1', 'tool', [4, 5], { name: 'weather', inputs: { city: 'Oslo' }, outputs: { output: '3' } }),
  run('t1', 'l2', 'llm', [7, 8], { ...model(turn.slice(0, 4), turn[4]), total_tokens: 40 }),
];
const nextTrace = (metadata: Line = {}): Line[] => [
  run('t2', 't2', 'chain', [20, 25], { inputs: { messages: [human('And in Quito?')] }, extra: { metadata } }),
  run('t2', 'l3', 'llm', [21, 22], model([human('And in Quito?')], ai('A question of weather.'))),
  run('t2', 'l4', 'llm', [23, 24], model([...turn, human('And in Quito?')], ai('It has 14.'))),
];

describe('LangSmith runs', () => {
  it('tell each turn once, with the figures of its model run and the error and time of its tool run', () => {
    const { format, logs, events } = readValues(agentTrace());
    expect([format, logs[0]?.session, ...told(events)]).toEqual(['langsmith', 't1', ...TOLD]);
    expect(events.slice(1, 5)).toMatchObject([
      { at: timeAt(2), durationMs: 1000, costUsd: 0.002 },
      {},
      { at: timeAt(5), durationMs: 1000 },
      { at: timeAt(6), durationMs: 3000 },
    ]);
    expect(events.flatMap(({ tokens }) => tokens ?? [])).toEqual([30, 40]);
  });

  it('read the same nested, in a batch, and as posts and patches in any order', () => {
    const { logs } = readValues(agentTrace());
    const [root, ...children] = agentTrace().map(({ trace_id, parent_run_id, ...rest }) => rest);
    const post = agentTrace().map(({ end_time, error, ...rest }) => ({ ...rest, outputs: {}, operation: 'post' }));
    const patch = agentTrace().map(({ id, end_time, outputs, error }) => ({
      id,
      end_time,
      outputs,
      error,
      inputs: null,
      operation: 'patch',
    }));
    expect(readValues([{ ...root, child_runs: children }]).logs).toEqual(logs);
    expect(readValues([{ post, patch }]).logs).toEqual(logs);
    const orders = fc.shuffledSubarray<Line>([...post, ...patch], { minLength: 10 });
    fc.assert(
      fc.property(orders, (lines) => void expect(readValues(lines).logs).toEqual(logs)),
      { seed: 1, numRuns: 25 },
    );
  });

  it.each([
    ['its thread', { thread_id: 7, user_id: 'u1' }, { session: '7', user: 'u1' }],
    ['the trace whose history it repeats', {}, { session: 't1' }],
  ])('join a later trace to %s, newest first or not', (_, metadata, head) => {
    const { logs, events } = readValues([...nextTrace(metadata), ...agentTrace(metadata)]);
    expect(logs).toMatchObject([head]);
    expect(wordsOfUser(events)).toEqual([question.content, 'And in Quito?']);
    expect(told(events).filter((line) => TOLD.includes(line))).toEqual(TOLD);
  });

  it('tell a trace by its root when no model run was exported', () => {
    expect(told(readValues(agentTrace().filter(({ run_type }) => run_type !== 'llm')).events)).toEqual(TOLD);
    const root = run('t1', 't1', 'chain', [0, 2], {
      inputs: { question: 'Why?' },
      outputs: { answer: 'Tides.' },
      total_tokens: 9,
    });
    expect(readValues([root]).events).toMatchObject([
      { text: 'Why?', at: timeAt(0) },
      { text: 'Tides.', at: timeAt(2), tokens: 9 },
    ]);
  });

  it('keep the results that no model saw, and the calls that no model made', () => {
    const own = run('t1', 'x3', 'tool', [7, 8], { name: 'notify', inputs: { to: 'desk' }, outputs: { sent: 1 } });
    const { events } = readValues([...agentTrace().slice(1, 4), own]);
    expect(told(events).slice(3)).toEqual([
      "failed c2: Busy('later')",
      'result c1: 3',
      'call x3: notify',
      'result x3: {"sent":1}',
    ]);
  });

  it('take neither a template nor the prompt of a model inside a tool for the user’s word', () => {
    const { events } = readValues([
      run('t1', 't1', 'chain', [0, 9], { inputs: { question: 'When is high tide?' }, outputs: { output: 'At noon.' } }),
      run('t1', 'x1', 'tool', [1, 4], { name: 'research', inputs: { input: 'tides' }, outputs: { output: 'noon' } }),
      run('t1', 'l1', 'llm', [2, 3], { ...model([human('Always cite tables.')], ai('noon')), parent_run_id: 'x1' }),
      run('t1', 'l2', 'llm', [5, 6], model([human('Always be brief. Question: When is high tide?')], ai('At noon.'))),
      run('t1', 'l3', 'llm', [7, 8], model([human('I prefer strict grades. Grade: At noon.')], ai('Pass.'))),
    ]);
    expect(wordsOfUser(events)).toEqual(['When is high tide?']);
    expect(told(events).filter((line) => line === 'assistant: At noon.')).toHaveLength(1);
  });

  it.each([
    [
      { messages: [{ role: 'user', content: 'Why?' }] },
      { choices: [{ message: { role: 'assistant', content: 'Tides.' } }], usage: { total_tokens: 9 } },
    ],
    [
      { messages: [['user', 'Why?']] },
      { role: 'assistant', content: [{ type: 'text', text: 'Tides.' }], usage: { input_tokens: 4, output_tokens: 5 } },
    ],
    [
      { input: 'Why?' },
      { output: [{ type: 'message', role: 'assistant', content: 'Tides.' }], usage_metadata: { total_tokens: 9 } },
    ],
    [{ prompts: ['Why?'] }, { generations: [[{ text: 'Tides.' }]], llm_output: { token_usage: { total_tokens: 9 } } }],
  ])('read a model run that was sent %j', (inputs, outputs) => {
    expect(readValues([run('t1', 't1', 'llm', [0, 1], { inputs, outputs })]).events).toMatchObject([
      { type: 'user', text: 'Why?' },
      { type: 'assistant', text: 'Tides.', tokens: 9 },
    ]);
  });

  it.each([
    ['Overflow()', {}, ['outcome: Overflow()']],
    ['Overflow()', { thread_id: 'a' }, ['system: Overflow()']],
    ['GraphInterrupt()', {}, []],
  ])('tell the error %s of a root with the metadata %j', (error, metadata, expected) => {
    const root = run('t1', 't1', 'chain', [0, 1], { inputs: { input: 'Why?' }, error, extra: { metadata } });
    expect(told(readValues([root]).events).sort()).toEqual([...expected, 'user: Why?']);
  });

  it('keep the feedback of people, and rate only by scores of which more is better', () => {
    const [root, ...children] = agentTrace();
    const stats = { user_score: { n: 1, avg: 0 }, toxicity: { n: 1, avg: 1 } };
    const { events, leftOut } = readValues([
      { id: 'f1', run_id: 't1', key: 'user_score', score: 0, comment: 'Lima is missing.', created_at: timeAt(50) },
      {
        id: 'f2',
        run_id: 'l2',
        key: 'correctness',
        score: true,
        comment: 'I prefer this.',
        feedback_source: { type: 'model' },
      },
      { ...root, feedback_stats: stats },
      ...children,
    ]);
    const feedback = events.filter((event) => event.type === 'feedback');
    expect(feedback.map(({ rating, text, at }) => [rating, text, at])).toEqual([
      ['bad', 'Lima is missing.', timeAt(50)],
      ['good', undefined, timeAt(8)],
    ]);
    expect(leftOut['score that is no rating']).toBe(1);
  });

  it('report a patch whose post is missing, and survive parents in a circle', () => {
    const circle = ['a', 'b'].map((id, n) => ({
      id,
      parent_run_id: 'ba'[n],
      run_type: 'llm',
      ...model([question], ai(id)),
    }));
    const { events, faults } = readValues([{ operation: 'patch', id: 'lost', outputs: { output: 'x' } }, ...circle]);
    expect(faults).toEqual([
      { line: 1, reason: 'a patch belongs to a run that is not in this input; import them together' },
    ]);
    expect(told(events)).toEqual(expect.arrayContaining(['assistant: a', 'assistant: b']));
  });
});
