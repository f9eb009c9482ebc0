import { describe, expect, it } from 'vitest';
import type { LogEvent } from '../../../lib/memory/capture/log.js';
import { hasSamples, readSample, sampleValues } from '../support.js';
import { wordsOfUser } from '../transcripts/lines.js';

/** What a plain walk over a file finds. */
interface Found {
  readonly sessions: unknown[];
  readonly calls: unknown[];
  readonly results: unknown[];
  readonly asked: unknown[];
  readonly answers: unknown[];
  readonly tokens: number;
}

const sum = (counts: (number | undefined)[]): number =>
  counts.reduce<number>((total, count) => total + (count ?? 0), 0);
const ofType = (items, ...types: string[]) => items.filter(({ type }) => types.includes(type));
const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const textsOf = (blocks) => blocks.flatMap(({ text }) => text ?? []);
const callsOf = (events: LogEvent[], type: string) => ofType(events, type).map(({ call }) => call);

function inClaudeCode(lines): Found {
  const turns = ofType(lines, 'user', 'assistant');
  const blocks = (some) => some.flatMap(({ message }) => blocksOf(message.content));
  const isOfPerson = (line) => !line.isMeta && !line.isCompactSummary && (!line.origin || line.origin.kind === 'human');
  const usages = new Map(
    turns.filter(({ message }) => message.usage).map(({ message }) => [message.id, message.usage]),
  );
  const queued = lines.map(({ attachment }) => attachment).filter((attachment) => attachment?.commandMode === 'prompt');
  return {
    sessions: turns.map(({ sessionId }) => sessionId),
    calls: ofType(blocks(turns), 'tool_use').map(({ id }) => id ?? expect.any(String)),
    results: ofType(blocks(turns), 'tool_result').map(({ tool_use_id }) => tool_use_id ?? expect.any(String)),
    asked: [
      ...textsOf(ofType(blocks(ofType(turns, 'user').filter(isOfPerson)), 'text')),
      ...queued.map(({ prompt }) => prompt),
    ],
    answers: textsOf(blocks(ofType(turns, 'assistant').filter(({ message }) => message.model !== '<synthetic>'))),
    tokens: sum(
      [...usages.values()].flatMap((usage) =>
        Object.keys(usage)
          .filter((key) => key.endsWith('_tokens'))
          .map((key) => usage[key]),
      ),
    ),
  };
}

function inCodex(lines): Found {
  const payloads = (type: string) => ofType(lines, type).map(({ payload }) => payload);
  const items = payloads('response_item');
  const said = (role: string) => items.filter((item) => item.role === role).flatMap(({ content }) => textsOf(content));
  return {
    sessions: payloads('session_meta').map(({ id }) => id),
    calls: items.filter(({ type }) => type.endsWith('_call')).map(({ call_id, id }) => call_id ?? id),
    results: items.filter(({ type }) => type.endsWith('_output')).map(({ call_id }) => call_id),
    asked: said('user').filter((text) => !text.startsWith('<')),
    answers: said('assistant'),
    tokens: sum(ofType(payloads('event_msg'), 'token_count').map(({ info }) => info?.last_token_usage.total_tokens)),
  };
}

function inAtif([root]): Found {
  const subagents = root.subagent_trajectories ?? [];
  const steps = [root, ...subagents].flatMap((each) => each.steps).filter((step) => !step.is_copied_context);
  const said = (source: string) =>
    steps.filter((step) => step.source === source).flatMap(({ message }) => message || []);
  return {
    sessions: [root.session_id, ...subagents.map(({ trajectory_id }) => `${root.session_id}:${trajectory_id}`)],
    calls: steps.flatMap((step) => step.tool_calls ?? []).map(({ tool_call_id }) => tool_call_id),
    results: steps
      .flatMap((step) => step.observation?.results ?? [])
      .flatMap(({ source_call_id }) => source_call_id ?? []),
    asked: said('user'),
    answers: said('agent'),
    tokens: sum(steps.flatMap(({ metrics }) => [metrics?.prompt_tokens, metrics?.completion_tokens])),
  };
}

/** The root of a graph's trace returns the whole conversation. */
function inGraphTrace(lines): Found {
  const { trace_id, outputs } = lines.find(({ id, trace_id, outputs }) => id === trace_id && outputs);
  const answers = ofType(outputs.messages, 'ai');
  return {
    sessions: [trace_id],
    calls: answers.flatMap(({ tool_calls }) => tool_calls).map(({ id }) => id),
    results: ofType(outputs.messages, 'tool').map(({ tool_call_id }) => tool_call_id),
    asked: ofType(outputs.messages, 'human').map(({ content }) => content),
    answers: answers.flatMap(({ content }) => content || []),
    tokens: sum(answers.map(({ usage_metadata }) => usage_metadata.total_tokens)),
  };
}

function inBatch([{ post, patch }]): Found {
  return {
    sessions: [post[0].trace_id],
    calls: [],
    results: [],
    asked: post[0].inputs.messages.map(({ content }) => content),
    answers: [patch[0].outputs.choices[0].message.content],
    tokens: patch[0].outputs.usage_metadata.total_tokens,
  };
}

const FILES = [
  ['claude-code/sample_session.jsonl', 'claude-code', inClaudeCode],
  ['claude-code/agent-sessions-small.jsonl', 'claude-code', inClaudeCode],
  ['codex/tool-calls.jsonl', 'codex', inCodex],
  ['atif/harbor_openhands.json', 'atif', inAtif],
  ['atif/parallel_tools_mixed_results.json', 'atif', inAtif],
  ['atif/v17_embedded_subagents.json', 'atif', inAtif],
  ['langchain/langsmith-trace_genres_revenue.jsonl', 'langsmith', inGraphTrace],
  ['langchain/langsmith-post-patch.json', 'langsmith', inBatch],
] as const;

function foundBy(path: string, format: string): Found {
  const { logs, events, ...read } = readSample(path);
  expect(read).toMatchObject({ format, faults: [] });
  return {
    sessions: logs.map(({ session }) => session),
    calls: callsOf(events, 'tool_call'),
    results: callsOf(events, 'tool_result'),
    asked: wordsOfUser(events),
    answers: textsOf(ofType(events, 'assistant')),
    tokens: sum(events.map(({ tokens }) => tokens)),
  };
}

describe.skipIf(!hasSamples)('the samples of transcripts', () => {
  it.each(FILES)('%s gives the events that it holds', (path, format, walk) => {
    const expected = walk(sampleValues(path) as [never]);
    const found = foundBy(path, format);
    expect(found).toEqual({ ...expected, sessions: [...new Set(expected.sessions)], asked: found.asked });
    expect(found.asked.toSorted()).toEqual(expected.asked.toSorted());
  });

  // Most of its ids and texts are one placeholder, and its events for the screen tell calls that its items lack.
  it('the catalogue of Codex lines gives at least the events of its items, and each real text once', () => {
    const path = 'codex/agent-sessions-small.jsonl';
    const { sessions, tokens, ...lists } = inCodex(sampleValues(path));
    const found = foundBy(path, 'codex');
    expect(found).toMatchObject({ sessions: [...new Set(sessions)], tokens });
    for (const [name, list] of Object.entries(lists)) {
      expect(found[name]).toEqual(expect.arrayContaining(list));
      expect(found[name].filter((each) => each === list[0])).toHaveLength(1);
    }
  });
});
