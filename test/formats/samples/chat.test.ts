import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isRecord } from '../../../lib/memory/json.js';
import { hasSamples, readSample, SAMPLES, sampleValues } from '../support.js';

const FORMAT_OF_FOLDER = {
  'openai-chat': 'openai-chat',
  'openai-responses': 'openai-responses',
  'anthropic-messages': 'anthropic',
  'bedrock-converse': 'bedrock-converse',
  'bedrock-invocation-log': 'bedrock-invocation-log',
  strands: 'strands',
  'vercel-ai': 'vercel-ai',
  langchain: 'langchain',
};

const files = Object.entries(hasSamples ? FORMAT_OF_FOLDER : {}).flatMap(([folder, format]) =>
  readdirSync(join(SAMPLES, folder))
    .filter((name) => !name.startsWith('langsmith'))
    .map((name) => [`${folder}/${name}`, format] as const),
);

type Found = Record<string, unknown>;

function objectsIn(value: unknown): Found[] {
  if (typeof value !== 'object' || value === null) return [];
  return [...(isRecord(value) ? [value] : []), ...Object.values(value).flatMap(objectsIn)];
}

function textsOf(objects: Found[], ...roles: string[]): Set<unknown> {
  const contents = objects
    .filter((each) => roles.includes(String(each.role ?? each.type)))
    .flatMap((each) => each.content);
  return new Set(contents.map((block) => (isRecord(block) ? block.text : block)).filter(Boolean));
}

function callOf(found: Found): unknown[] {
  const asked = isRecord(found.function) ? found.function : found;
  const input = asked.arguments ? JSON.parse(String(asked.arguments)) : (asked.input ?? asked.args);
  const id = found.call_id ?? found.toolUseId ?? found.toolCallId ?? found.id;
  return id && input ? [[id, asked.name ?? asked.toolName, input]] : [];
}

function resultOf(found: Found): unknown[] {
  const id = found.tool_call_id ?? found.tool_use_id ?? found.call_id ?? found.toolUseId ?? found.toolCallId;
  const [given] = [found.content ?? found.output].flat();
  const inner = isRecord(given) ? (given.text ?? given.value) : given;
  return id && inner ? [[id, typeof inner === 'string' ? inner : JSON.stringify(inner)]] : [];
}

const distinct = (items: unknown[]): Set<string> => new Set(items.map((item) => JSON.stringify(item)));

describe.skipIf(!hasSamples)('the samples of the chat formats', () => {
  it.each(files)('%s gives what it holds', (path, expectedFormat) => {
    const values = sampleValues(path);
    const objects = objectsIn(values);
    const { format, events, logs, faults, leftOut } = readSample(path);
    expect({ format, faults }).toEqual({ format: expectedFormat, faults: [] });
    expect(Object.keys(leftOut).filter((what) => what !== 'hidden reasoning block')).toEqual([]);

    const said = (type: string) =>
      new Set(events.flatMap((event) => (event.type === type && 'text' in event ? event.text : [])));
    const prompts = objects.flatMap(({ prompt }) => prompt ?? []);
    expect(said('user')).toEqual(new Set([...textsOf(objects, 'user', 'human'), ...prompts]));
    expect(said('assistant')).toEqual(textsOf(objects, 'assistant', 'ai'));

    const calls = events.flatMap((event) =>
      event.type === 'tool_call' ? [[event.call, event.tool, event.input]] : [],
    );
    const results = events.flatMap((event) => (event.type === 'tool_result' ? [[event.call, event.text]] : []));
    expect(distinct(calls)).toEqual(distinct(objects.flatMap(callOf)));
    expect(distinct(results)).toEqual(distinct(objects.flatMap(resultOf)));

    const usages = objects.map(({ usage }) => usage).filter(isRecord);
    expect(events.flatMap(({ tokens }) => tokens ?? [])).toEqual(
      usages.map(
        (usage) => usage.total_tokens ?? usage.totalTokens ?? Number(usage.input_tokens) + Number(usage.output_tokens),
      ),
    );

    expect(logs).toHaveLength(Math.max(1, objects.filter((each) => each.system_prompt).length));
    for (const log of logs) {
      const contents = log.events.map((event) => ({ ...event, id: undefined }));
      expect(distinct(contents).size).toBe(log.events.length);
    }
  });
});
