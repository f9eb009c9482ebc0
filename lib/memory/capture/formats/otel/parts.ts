import { isRecord } from '../../../json.js';
import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { eventsOfMessages } from '../messages/index.js';
import { type Fields, fieldsIn, idIn, jsonIn, keywordIn, listIn, textIn } from '../values.js';

/** Stands for the id of a call that was recorded without one. */
export const NO_CALL_ID = '';

const SPEAKERS = new Map<string | undefined, 'user' | 'system'>([
  ['user', 'user'],
  ['human', 'user'],
  ['system', 'system'],
  ['developer', 'system'],
]);
const MEDIA = new Set<string | undefined>(['image', 'audio', 'video', 'file', 'document']);

/** The events of GenAI messages with `parts`. A message in a vendor's own dialect is read as such. */
export function eventsOfParts(messages: readonly unknown[], leaveOut: LeaveOut): LogEvent[] {
  if (!messages.some((message) => 'parts' in fieldsIn(message))) return eventsOfMessages(messages, leaveOut);
  return messages.flatMap((message) => {
    const { role, parts } = fieldsIn(message);
    if (!Array.isArray(parts)) return eventsOfMessages([message], leaveOut);
    return parts.flatMap((part) => eventsOfPart(keywordIn(role), part, leaveOut));
  });
}

/** What a tool returned, as text. Blocks of text, as MCP and Bedrock wrap it, are unwrapped. */
export function resultOf(value: unknown, leaveOut: LeaveOut): { text: string; error?: true } {
  const parsed = jsonIn(value);
  const wrapper = fieldsIn(parsed);
  const error = wrapper.isError === true || wrapper.status === 'error' || undefined;
  const isWrapper = Object.keys(wrapper).every((key) => /^(?:content|isError|structuredContent|_meta)$/.test(key));
  const blocks = listIn(Array.isArray(parsed) ? parsed : isWrapper && wrapper.content).map(fieldsIn);
  if (blocks.length === 0 || !blocks.every(isBlock)) return { text: asText(value), error };
  const texts = blocks.flatMap((block) => {
    const medium = mediumOf(block);
    if (medium) leaveOut(medium);
    return medium ? [] : [asText(block.text ?? block.json)];
  });
  return { text: texts.join('\n'), error };
}

function eventsOfPart(role: string | undefined, value: unknown, leaveOut: LeaveOut): LogEvent[] {
  const part: Fields = isRecord(value) ? value : { type: 'text', content: value };
  const type = keywordIn(part.type);
  const call = idIn(part.id) ?? NO_CALL_ID;
  const content = part.content ?? part.text;
  if (type === 'tool_call' || type === 'server_tool_call') {
    const input = jsonIn(part.arguments ?? part.server_tool_call ?? {});
    return [{ type: 'tool_call', call, tool: idIn(part.name) ?? '', input }];
  }
  if (type === 'tool_call_response' || type === 'server_tool_call_response' || (type === 'text' && role === 'tool')) {
    const response = part.response ?? part.result ?? part.server_tool_call_response ?? content ?? '';
    const { text, error } = resultOf(response, leaveOut);
    return [{ type: 'tool_result', call, text, error: part.failed === true || error }];
  }
  if (type === 'text' || type === 'reasoning' || type === 'refusal') {
    return eventsOfText(type === 'reasoning' ? 'plan' : SPEAKERS.get(role), asText(content ?? ''), leaveOut);
  }
  leaveOut([keywordIn(part.modality), type].find((kind) => MEDIA.has(kind)) ?? 'message part of another kind');
  return [];
}

function eventsOfText(type: 'user' | 'system' | 'plan' | undefined, text: string, leaveOut: LeaveOut): LogEvent[] {
  if (!text.trim()) return [];
  // The dialects' reader knows what a harness puts in a user's turn.
  if (type === 'user') return eventsOfMessages([{ role: type, content: text }], leaveOut);
  return [{ type: type ?? 'assistant', text }];
}

function isBlock(block: Fields): boolean {
  const fields = Object.keys(block).filter((key) => key !== 'type' && key !== 'annotations');
  if (fields.length === 1 && (textIn(block.text) !== undefined || 'json' in block)) return true;
  return mediumOf(block) !== undefined;
}

function mediumOf(block: Fields): string | undefined {
  const [only, ...others] = Object.keys(block);
  if (MEDIA.has(only) && others.length === 0 && isRecord(block[only ?? ''])) return only;
  const type = keywordIn(block.type);
  return MEDIA.has(type) && (block.data ?? block.source) ? type : undefined;
}

function asText(value: unknown): string {
  return textIn(value) ?? JSON.stringify(value);
}
