import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { STOPPED } from '../../lib/client/agents/results.js';
import { otel, SpanReader } from '../../lib/memory/capture/formats/otel.js';
import {
  answers,
  calls,
  chat,
  exchange,
  linesOf,
  otlp,
  QUESTION,
  RIGHT,
  root,
  says,
  span,
  spanId,
  TRACE,
  TURN,
  timeAt,
  tool,
  turn,
  WRONG,
} from './otel-fixtures.js';
import { readValues } from './support.js';

const lines = (values) => linesOf(readValues(values).events);
const SESSION = { 'session.id': 's1' };
const inTrace = (digit, later, spans) =>
  spans.map((each) => ({
    ...each,
    trace_id: digit.repeat(32),
    start_time: Date.parse(each.start_time) + later * 1000,
    end_time: Date.parse(each.end_time) + later * 1000,
  }));

describe('a trace', () => {
  it('gives each event once, with times, tokens and durations', () => {
    const { format, logs, events, leftOut, faults } = readValues(turn());
    expect({ format, leftOut, faults }).toEqual({
      format: 'otel',
      leftOut: { 'span that is not about a model': 1 },
      faults: [],
    });
    expect(logs).toMatchObject([{ session: TRACE, source: 'otel' }]);
    expect(linesOf(events)).toEqual(TURN);
    expect(events.map(({ at }) => at)).toEqual([2, 2.5, 3.5, 4.5, 5.5, 6.5].map(timeAt));
    expect(events.map(({ tokens }) => tokens ?? 0)).toEqual([0, 107, 0, 107, 0, 107]);
    expect(events.map(({ durationMs }) => durationMs ?? 0)).toEqual([0, 500, 500, 500, 500, 500]);
  });

  it('reads alike in any order, and with spans sent twice', () => {
    const { events } = readValues(turn());
    const orders = fc.shuffledSubarray([...turn(), ...turn()], { minLength: 12 });
    fc.assert(
      fc.property(orders, (spans) => void expect(readValues(spans).events).toEqual(events)),
      { seed: 1, numRuns: 20 },
    );
  });

  it('gives the same ids to spans that are read apart', () => {
    const apart = turn().flatMap((each) => readValues([each]).events.map(({ id }) => id));
    expect([...new Set(apart)]).toEqual(readValues(turn()).events.map(({ id }) => id));
  });

  it('streams a large file, keeping a trace whole while its root is yet to come', () => {
    const logs = [];
    const reader = new SpanReader(
      { log: (log) => logs.push(log), leaveOut: () => undefined, fault: expect.fail },
      12_000,
    );
    for (let n = 1; n <= 9; n++) for (const each of turn({}, String(n).repeat(32))) reader.read(each, n);
    expect(logs.length).toBeGreaterThan(3);
    reader.end();
    expect(logs.map(({ events }) => linesOf(events))).toEqual(Array(9).fill(TURN));
  });
});

describe('containers', () => {
  const base64 = (hex) => Buffer.from(hex, 'hex').toString('base64');
  const seconds = (time) => Date.parse(time) / 1000;
  const nested = (attributes) => {
    const tree = {};
    for (const [name, value] of Object.entries(attributes)) {
      const path = name.split('.');
      path.slice(0, -1).reduce((branch, key) => Object.assign(branch, { [key]: branch[key] ?? {} })[key], tree)[
        path.at(-1)
      ] = value;
    }
    return tree;
  };
  const each = (convert) => () => turn().map(convert);

  it.each([
    ['OTLP', () => [otlp(turn())]],
    ['OTLP with ids in base64', () => [otlp(turn(), { id: base64 })]],
    ["the collector's file, a request a line", each((one) => otlp([one]))],
    [
      "Tempo's batches",
      () => [{ batches: [{ instrumentationLibrarySpans: otlp(turn()).resourceSpans[0].scopeSpans }] }],
    ],
    ['a list under `spans`', () => [{ spans: turn() }]],
    [
      "the Python SDK's JSON",
      each(({ trace_id, span_id, parent_span_id, status, ...rest }) => ({
        ...rest,
        context: { trace_id: `0x${trace_id}`, span_id: `0x${span_id}` },
        parent_id: parent_span_id && `0x${parent_span_id}`,
        status: { status_code: status?.code ?? 'UNSET', description: status?.message },
      })),
    ],
    [
      "the JavaScript SDK's console",
      each((one) => ({
        traceId: one.trace_id,
        id: one.span_id,
        parentSpanContext: one.parent_span_id ? { spanId: one.parent_span_id } : undefined,
        timestamp: seconds(one.start_time) * 1e6,
        duration: (seconds(one.end_time) - seconds(one.start_time)) * 1e6,
        attributes: one.attributes,
        status: { code: one.status ? 2 : 0, message: one.status?.message },
      })),
    ],
    [
      "Phoenix's, with nested attributes",
      each(({ trace_id, span_id, parent_span_id, status, attributes, ...rest }) => ({
        ...rest,
        'context.trace_id': trace_id,
        'context.span_id': span_id,
        parent_id: parent_span_id,
        status_code: status?.code ?? 'OK',
        status_message: status?.message ?? '',
        attributes: nested(attributes),
      })),
    ],
  ])('%s gives the same log', (_, values) => {
    expect(readValues(values())).toMatchObject({ format: 'otel', logs: readValues(turn()).logs, faults: [] });
  });

  it("leaves out the other signals in a collector's file", () => {
    expect(readValues([otlp(turn()), { resourceMetrics: [] }])).toMatchObject({
      leftOut: { 'batch of logs or metrics': 1 },
      faults: [],
    });
  });

  it("does not claim other formats' values", () => {
    const run = { id: 'r1', trace_id: 't1', run_type: 'llm', start_time: timeAt(0) };
    const line = { trace_id: TRACE, span_id: spanId(2), timestamp: timeAt(0), messages: [] };
    expect([run, line, { role: 'user', content: 'Hello' }, { spans: [] }, null].filter(otel.recognises)).toEqual([]);
  });
});

describe('labels', () => {
  it('come from any span, or from the resource', () => {
    const spans = turn({ 'enduser.id': 7, 'gen_ai.conversation.id': 'c' });
    const { logs } = readValues([otlp(spans, { resource: { 'somni.space': 'shop' } })]);
    expect(logs).toMatchObject([{ space: 'shop', user: '7', session: 'c' }]);
  });

  it('keep apart the users of one trace, and refuse a span that could be of either', () => {
    const asked = (n, words, parent) =>
      chat(n, [says('user', words)], says('assistant', 'Noted.'), { parent_span_id: spanId(parent) });
    const users = [span(2, { 'user.id': 'u1' }), span(3, { 'user.id': 'u2' })];
    const { logs, faults } = readValues([
      root(),
      ...users,
      asked(4, 'One', 2),
      asked(5, 'Two', 3),
      asked(6, 'Lost', 1),
    ]);
    expect(logs.map(({ user, events }) => `${user} ${events[0].text}`)).toEqual(['u1 One', 'u2 Two']);
    expect(faults).toMatchObject([{ reason: expect.stringContaining('names several') }]);
  });

  it("hold back a file's unfinished trace, when the finished ones name users", () => {
    const { logs, faults } = readValues([...turn({ 'user.id': 'u1' }), ...turn({}, 'cd'.repeat(16)).slice(0, -1)]);
    expect(logs.map(({ user }) => user)).toEqual(['u1']);
    expect(faults).toMatchObject([{ line: 7, reason: expect.stringContaining('no root span') }]);
  });
});

describe('repeats', () => {
  const [yes, sure] = [says('user', 'yes'), says('assistant', 'Sure?')];

  it.each([
    ['the whole history', [yes, sure, yes]],
    ['only the newest message', [yes]],
  ])('a second "yes" is kept when a turn sends %s', (_, input) => {
    const first = inTrace('1', 0, [root(SESSION), chat(2, [yes], sure)]);
    const second = inTrace('2', 100, [root(SESSION), chat(2, input, says('assistant', 'Done.'))]);
    expect(lines([...second, ...first])).toEqual(['user: yes', 'assistant: Sure?', 'user: yes', 'assistant: Done.']);
  });

  it('two instrumentations of one call count its tokens once', () => {
    const { events } = readValues([chat(2, [yes], sure), chat(3, [yes], sure, { parent_span_id: spanId(2) })]);
    expect(events.map(({ tokens }) => tokens)).toEqual([undefined, 107]);
  });

  it('a model that uses one call id again makes two calls', () => {
    const again = JSON.parse(JSON.stringify(turn()).replaceAll('c2', 'c1'));
    expect(lines(again)).toEqual(TURN.map((line) => line.replace('c2', 'c1')));
  });
});

describe('calls', () => {
  it('are matched to tool spans that have no id, parallel ones by their input', () => {
    const both = { role: 'assistant', parts: [...calls('c1', WRONG).parts, ...calls('c2', RIGHT).parts] };
    const spans = [chat(2, [], both), tool(3, undefined, RIGHT, '9'), tool(4, undefined, WRONG, '0')];
    expect(lines(spans).slice(2)).toEqual(['result c2: 9', 'result c1: 0']);
  });

  it("are not doubled by a history that has their item's id, or none", () => {
    for (const [made, recalled] of [
      ['c1', 'fc_1'],
      [undefined, undefined],
    ]) {
      const history = [calls(recalled, RIGHT), answers(made, '9')];
      const { events } = readValues([
        chat(2, [], calls(made, RIGHT)),
        tool(3, undefined, RIGHT, '9'),
        chat(4, history, says('assistant', 'Nine.')),
      ]);
      expect(events.map(({ type }) => type)).toEqual(['tool_call', 'tool_result', 'assistant']);
      expect(events[1].call).toBe(events[0].call);
    }
  });

  it('fail by an exception, unless the tool recovered', () => {
    const events = [{ name: 'exception', attributes: { 'exception.message': 'disk full' } }];
    const spans = [tool(2, 'c1', {}, undefined, { events }), tool(3, 'c2', {}, 'saved', { events })];
    expect(lines(spans).filter((line) => !line.startsWith('call'))).toEqual([
      'failure c1: disk full',
      'result c2: saved',
    ]);
  });

  it('are blocked, and not failed, when a warning or a hook stopped them', () => {
    const stopped = [`${STOPPED} Use purchases.`, 'Tool cancelled by hook'].map((message, n) =>
      tool(2 + n, `c${n}`, WRONG, undefined, { status: { code: 'ERROR', message } }),
    );
    const results = readValues(stopped).events.filter(({ type }) => type === 'tool_result');
    expect(results.map(({ blocked, error }) => [blocked, error])).toEqual(Array(2).fill([true, undefined]));
  });

  it("come before their result when the model's span outlasts the tool's", () => {
    const streamed = chat(2, [says('user', QUESTION)], calls('c2', RIGHT), { end_time: timeAt(9) });
    expect(lines([tool(3, 'c2', RIGHT, '4210.50'), streamed])).toEqual([TURN[0], TURN[3], TURN[4]]);
  });
});

describe("the user's words", () => {
  it('are not what an agent tells its subagent, nested in the tool or beside it', () => {
    const task = 'I prefer short tables.';
    const delegating = tool(3, 'c1', { task }, 'Done.', { end_time: timeAt(9) });
    for (const parent of [3, 1]) {
      const inner = chat(4, [says('user', task)], says('assistant', 'Done.'), { parent_span_id: spanId(parent) });
      expect(lines([delegating, inner])).toContain(`system: ${task}`);
    }
  });

  it("are a chain's question, and not the prompt that a template made of it", () => {
    const chain = root({ 'openinference.span.kind': 'CHAIN', 'input.value': JSON.stringify({ input: QUESTION }) });
    const prompt = `Always answer from these pages. ${QUESTION}`;
    expect(lines([chain, chat(2, [says('user', prompt)], says('assistant', 'Jam.'))])).toEqual([
      TURN[0],
      `system: ${prompt}`,
      'assistant: Jam.',
    ]);
  });

  it("come from the agent's span when the models' hold no content", () => {
    const agent = root(exchange('invoke_agent', [says('user', QUESTION)], [says('assistant', 'We sold for 4210.50.')]));
    const { events, leftOut } = readValues([span(2, { 'gen_ai.operation.name': 'chat' }), turn()[1], turn()[3], agent]);
    expect(linesOf(events)).toEqual(TURN);
    expect(leftOut).toEqual({ 'span without content': 1 });
  });
});

describe('conventions', () => {
  const told = ['system: Be brief.', TURN[0], TURN[1], 'result c1: 9', 'assistant: Nine.'];
  const json = JSON.stringify;
  const event = (name, attributes) => ({ name, attributes });

  it('GenAI parts: instructions, reasoning and images, on an event of the span', () => {
    const asked = {
      role: 'USER',
      parts: [
        { type: 'blob', modality: 'image', content: 'AAAA' },
        { type: 'text', content: 'Who?' },
      ],
    };
    const said = {
      role: 'assistant',
      parts: [
        { type: 'reasoning', content: 'Look.' },
        { type: 'text', content: 'A cat.' },
      ],
    };
    const details = {
      'gen_ai.system_instructions': [{ type: 'text', content: 'Be brief.' }],
      'gen_ai.input.messages': [asked],
      'gen_ai.output.messages': [said],
    };
    const events = [event('gen_ai.client.inference.operation.details', details)];
    const read = readValues([span(2, { 'gen_ai.operation.name': 'chat' }, { events })]);
    expect(linesOf(read.events)).toEqual([told[0], 'user: Who?', 'plan: Look.', 'assistant: A cat.']);
    expect(read.leftOut).toEqual({ image: 1 });
  });

  it('indexed prompts', () => {
    const attributes = {
      'gen_ai.prompt.0.role': 'system',
      'gen_ai.prompt.0.content': 'Be brief.',
      'gen_ai.prompt.10.role': 'tool',
      'gen_ai.prompt.10.tool_call_id': 'c1',
      'gen_ai.prompt.10.content': '9',
      'gen_ai.prompt.1.role': 'user',
      'gen_ai.prompt.1.content': json([{ type: 'text', text: QUESTION }]),
      'gen_ai.prompt.2.role': 'assistant',
      'gen_ai.prompt.2.tool_calls.0.id': 'c1',
      'gen_ai.prompt.2.tool_calls.0.name': 'sql',
      'gen_ai.prompt.2.tool_calls.0.arguments': json(WRONG),
      'gen_ai.completion.0.content': 'Nine.',
    };
    expect(lines([span(2, attributes)])).toEqual(told);
  });

  it("span events with Bedrock's blocks, as Strands writes them in Python", () => {
    const result = { toolUseId: 'c1', status: 'error', content: [{ text: '9' }] };
    const events = [
      event('gen_ai.system.message', { content: json([{ text: 'Be brief.' }]) }),
      event('gen_ai.user.message', { content: json([{ text: QUESTION }]) }),
      event('gen_ai.assistant.message', {
        content: json([{ toolUse: { toolUseId: 'c1', name: 'sql', input: WRONG } }]),
      }),
      event('gen_ai.tool.message', { content: json([{ toolResult: result }]) }),
      event('gen_ai.choice', { message: json([{ text: 'Nine.' }]) }),
    ];
    expect(lines([span(2, { 'gen_ai.operation.name': 'chat' }, { events })])).toEqual(told.with(3, 'failure c1: 9'));
  });

  it('OpenInference, as Phoenix nests it, with a LangChain tool', () => {
    const tool_calls = [{ tool_call: { id: 'c1', function: { name: 'sql', arguments: json(WRONG) } } }];
    const llm = {
      input_messages: [
        { message: { role: 'system', content: 'Be brief.' } },
        { message: { role: 'user', contents: [{ message_content: { type: 'text', text: QUESTION } }] } },
      ],
      output_messages: [{ message: { role: 'assistant', tool_calls } }],
      token_count: { prompt: 5, completion: 2 },
      cost: { total: 0.25 },
    };
    const output = { value: json({ type: 'tool', data: { content: '9', tool_call_id: 'c1', status: 'success' } }) };
    const { events, logs } = readValues([
      span(2, { llm, metadata: json({ thread_id: 't1' }) }, { span_kind: 'LLM' }),
      span(3, { tool: { name: 'sql' }, input: { value: WRONG.query }, output }, { span_kind: 'TOOL' }),
      span(4, { 'input.value': QUESTION }, { span_kind: 'RETRIEVER' }),
    ]);
    expect(linesOf(events)).toEqual(told.slice(0, -1));
    expect([logs[0].session, events[2].tokens, events[2].costUsd]).toEqual(['t1', 7, 0.25]);
  });
});

describe('odd input', () => {
  it('is named: messages that a limit cut off, and a span without ids', () => {
    const cut = turn()[0];
    cut.attributes['gen_ai.input.messages'] = cut.attributes['gen_ai.input.messages'].slice(0, 30);
    const { events, faults } = readValues([cut, { name: 'chat' }]);
    expect(linesOf(events)).toEqual([TURN[1]]);
    expect(faults.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('cut off'),
      expect.stringContaining('no trace id'),
    ]);
  });

  it('is passed over: an object in the place of a whole number', () => {
    const request = JSON.stringify(otlp(turn())).replaceAll('{"intValue":"100"}', '{"intValue":{"toString":1}}');
    const { events } = readValues([JSON.parse(request)]);
    expect(linesOf(events)).toEqual(TURN);
    expect(events.at(-1)?.tokens).toBe(7);
  });

  it('never throws', () => {
    const names = [
      ...Object.keys({ ...turn()[0].attributes, ...turn()[1].attributes }),
      'input.value',
      'ai.prompt.messages',
      'gen_ai.prompt',
    ];
    const attributes = fc.dictionary(fc.constantFrom(...names), fc.oneof(fc.jsonValue(), fc.json()));
    const fields = fc.dictionary(
      fc.constantFrom(...Object.keys(root()), 'events', 'status', 'duration'),
      fc.jsonValue(),
    );
    fc.assert(
      fc.property(attributes, fields, (odd, more) => {
        const spans = turn().map((each) => ({ ...each, attributes: { ...each.attributes, ...odd } }));
        const loop = span(7, {}, { parent_span_id: spanId(7) });
        expect(readValues([...spans, loop, { ...turn()[0], span_id: '9', ...more }], 'otel').format).toBe('otel');
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
