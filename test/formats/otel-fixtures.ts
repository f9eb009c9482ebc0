export const TRACE = 'ab'.repeat(16);
const BEGAN = Date.parse('2026-10-01T09:00:00Z');

export const WRONG = { query: 'SELECT sum(total) FROM purchase' };
export const RIGHT = { query: 'SELECT sum(total) FROM purchases' };
export const QUESTION = 'What did we sell last week?';

export const spanId = (n) => n.toString(16).padStart(16, '0');
export const timeAt = (second) => new Date(BEGAN + 1000 * second).toISOString();

/** A flat span that begins at second `n`, and lasts half a second, under span 1. */
export function span(n, attributes, more = {}) {
  const times = { start_time: timeAt(n), end_time: timeAt(n + 0.5) };
  const ids = { trace_id: TRACE, span_id: spanId(n), parent_span_id: spanId(1) };
  return { ...ids, name: 'span', ...times, attributes, ...more };
}

export const root = (attributes = {}, more = {}) =>
  span(1, attributes, { parent_span_id: null, end_time: timeAt(60), ...more });

export const says = (role, content) => ({ role, parts: [{ type: 'text', content }] });
export const calls = (id, input, name = 'sql') => ({
  role: 'assistant',
  parts: [{ type: 'tool_call', id, name, arguments: input }],
});
export const answers = (id, response) => ({ role: 'tool', parts: [{ type: 'tool_call_response', id, response }] });

export const exchange = (operation, input, output) => ({
  'gen_ai.operation.name': operation,
  'gen_ai.input.messages': JSON.stringify(input),
  'gen_ai.output.messages': JSON.stringify(output),
  'gen_ai.usage.input_tokens': 100,
  'gen_ai.usage.output_tokens': 7,
});
export const chat = (n, input, output, more = {}) => span(n, exchange('chat', input, [output]), more);

export function tool(n, id, input, result, more = {}) {
  const call = { 'gen_ai.tool.call.id': id, 'gen_ai.tool.call.arguments': JSON.stringify(input) };
  const named = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'sql' };
  return span(n, { ...named, ...call, 'gen_ai.tool.call.result': result }, more);
}

/** A mistake and its fix, in the order that an exporter sends the spans. */
export function turn(labels = {}, trace_id = TRACE) {
  const history = [
    says('user', QUESTION),
    calls('c1', WRONG),
    answers('c1', 'unknown relation purchase'),
    calls('c2', RIGHT),
    answers('c2', '4210.50'),
  ];
  const status = { code: 'ERROR', message: 'unknown relation purchase' };
  return [
    chat(2, history.slice(0, 1), history[1]),
    tool(3, 'c1', WRONG, undefined, { status }),
    chat(4, history.slice(0, 3), history[3]),
    tool(5, 'c2', RIGHT, '4210.50'),
    chat(6, history, says('assistant', 'We sold for 4210.50.')),
    root(labels),
  ].map((each) => ({ ...each, trace_id }));
}

export const TURN = [
  `user: ${QUESTION}`,
  `call c1: sql ${JSON.stringify(WRONG)}`,
  'failure c1: unknown relation purchase',
  `call c2: sql ${JSON.stringify(RIGHT)}`,
  'result c2: 4210.50',
  'assistant: We sold for 4210.50.',
];

export const linesOf = (events) =>
  events.map(({ type, call, tool, input, text, error }) => {
    if (type === 'tool_call') return `call ${call}: ${tool} ${JSON.stringify(input)}`;
    return type === 'tool_result' ? `${error ? 'failure' : 'result'} ${call}: ${text}` : `${type}: ${text}`;
  });

const keyValues = (attributes) =>
  Object.entries(attributes).flatMap(([key, value]) => {
    if (value === undefined) return [];
    return [{ key, value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value } }];
  });

/** Flat spans as the request of a live exporter. */
export function otlp(spans, { resource = {}, id = (hex) => hex, flags = 0x101 } = {}) {
  const converted = spans.map((each) => ({
    traceId: id(each.trace_id),
    spanId: id(each.span_id),
    parentSpanId: each.parent_span_id ? id(each.parent_span_id) : '',
    name: each.name,
    flags,
    startTimeUnixNano: `${Date.parse(each.start_time)}000000`,
    endTimeUnixNano: `${Date.parse(each.end_time)}000000`,
    attributes: keyValues(each.attributes),
    status: each.status ? { ...each.status, code: 2 } : {},
  }));
  return { resourceSpans: [{ resource: { attributes: keyValues(resource) }, scopeSpans: [{ spans: converted }] }] };
}
