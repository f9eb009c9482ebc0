import { describe, expect, it } from 'vitest';
import { testSomni } from '../../support/test-somni.js';
import { hasSamples, readSample, sampleValues } from '../support.js';

const FLAT = [
  'otel-flat-spans/openai_agents_genai_live_spans.json',
  'otel-flat-spans/otel_genai_convention_spans.json',
];
const [TEMPO, OPENINFERENCE, SPEC] = ['genai-tempo-batches', 'openinference-langchain', 'spec-example'].map(
  (name) => `otlp/${name}.json`,
);

const ofType = (events, type) => events.filter((event) => event.type === type);
const textsOf = (events, type) => ofType(events, type).map(({ text }) => text);
const sum = (counts) => counts.reduce((total, count) => total + Number(count ?? 0), 0);
const parsed = (value) => (typeof value === 'string' ? JSON.parse(value) : value);

/** The attributes of each span of an OTLP sample, earliest first. */
const otlpSpans = (file) =>
  sampleValues(file)
    .flatMap((value) => value.resourceSpans ?? value.batches)
    .flatMap((group) => group.scopeSpans ?? group.instrumentationLibrarySpans)
    .flatMap(({ spans }) => spans)
    .sort((a, b) => a.startTimeUnixNano - b.startTimeUnixNano)
    .map(({ attributes = [] }) =>
      Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
    );

describe.skipIf(!hasSamples)('samples of OpenTelemetry', () => {
  it.each(FLAT)('%s', (file) => {
    const spans = sampleValues(file).sort((a, b) => a.start_time - b.start_time);
    const doing = (operation) => spans.filter(({ attributes }) => attributes['gen_ai.operation.name'] === operation);
    const chats = doing('chat').map((span) => ({ ...span.attributes, ...span.span_events[0]?.attributes }));
    const said = chats.flatMap((chat) => parsed(chat['gen_ai.output.messages'])).flatMap(({ parts }) => parts);
    const asked = parsed(chats[0]['gen_ai.input.messages']).find(({ role }) => role === 'user');
    const { format, logs, events, faults } = readSample(file);

    expect([format, faults]).toEqual(['otel', []]);
    expect(logs.map(({ session }) => session)).toEqual([chats[0]['gen_ai.conversation.id'] ?? spans[0].trace_id]);
    expect(textsOf(events, 'user')).toEqual([asked.parts[0].content]);
    expect(textsOf(events, 'assistant')).toEqual(ofType(said, 'text').map(({ content }) => content));
    const calls = ofType(said, 'tool_call');
    expect(ofType(events, 'tool_call')).toMatchObject(
      calls.map(({ id, name, arguments: input }) => ({ call: id, tool: name, input })),
    );
    expect(ofType(events, 'tool_result')).toHaveLength(calls.length);
    for (const [n, { attributes, status }] of doing('execute_tool').entries()) {
      const result = ofType(events, 'tool_result').find(({ call }) => call === calls[n].id);
      expect(result.text).toContain(attributes['gen_ai.tool.call.result'] ?? attributes['error.type']);
      expect(result.error ?? false).toBe(status.code === 'ERROR');
    }
    const used = chats.flatMap((chat) => [chat['gen_ai.usage.input_tokens'], chat['gen_ai.usage.output_tokens']]);
    expect(sum(events.map(({ tokens }) => tokens))).toBe(sum(used));
  });

  it(TEMPO, () => {
    const spans = otlpSpans(TEMPO);
    const [first, last] = spans.filter((span) => span['gen_ai.prompt.0.role']);
    const run = spans.find((span) => span['gen_ai.tool.name']);
    const call = run['gen_ai.tool.call.id'];
    const { logs, faults } = readSample(TEMPO);
    expect(faults).toEqual([]);
    expect(logs).toMatchObject([
      {
        session: run['gen_ai.conversation.id'],
        user: spans.find((span) => span['user.id'])['user.id'],
        events: [
          { type: 'system', text: first['gen_ai.prompt.0.content'] },
          { type: 'user', text: first['gen_ai.prompt.1.content'] },
          { type: 'tool_call', call, tool: run['gen_ai.tool.name'], tokens: Number(first['llm.usage.total_tokens']) },
          { type: 'tool_result', call, text: JSON.parse(run['gcp.vertex.agent.tool_response']).content[0].text },
          {
            type: 'assistant',
            text: last['gen_ai.completion.0.content'],
            tokens: Number(last['llm.usage.total_tokens']),
          },
        ],
      },
    ]);
  });

  it(OPENINFERENCE, () => {
    const [chain, model] = ['CHAIN', 'LLM'].map((kind) =>
      otlpSpans(OPENINFERENCE).find((span) => span['openinference.span.kind'] === kind),
    );
    expect(readSample(OPENINFERENCE)).toMatchObject({
      faults: [],
      events: [
        { type: 'user', text: chain['input.value'] },
        { type: 'system', text: model['llm.input_messages.0.message.content'] },
        {
          type: 'assistant',
          text: model['llm.output_messages.0.message.content'],
          tokens: Number(model['llm.token_count.total']),
        },
      ],
    });
  });

  it(`${SPEC} holds no conversation`, () => {
    const leftOut = { 'span that is not about a model': otlpSpans(SPEC).length };
    expect(readSample(SPEC)).toEqual({ format: 'otel', logs: [], events: [], leftOut, faults: [] });
  });

  it.each([TEMPO, OPENINFERENCE])('%s, sent twice by OTLP, stores what the file gives', async (file) => {
    const somni = testSomni();
    for (const request of [...sampleValues(file), ...sampleValues(file)]) await somni.post('/otlp/v1/traces', request);
    const [{ session, user, events }] = readSample(file).logs;
    const stored = await somni.session(session, user ? { user } : {});
    expect(stored.events.map(({ id }) => id)).toEqual(events.map(({ id }) => id));
  });
});
