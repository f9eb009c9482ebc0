import { isRecord } from '../../../json.js';
import { type Fields, fieldsIn, jsonIn, keywordIn, textIn } from '../values.js';

const BLOCK_TYPE = /text|tool|image|audio|video|file|document|thinking|reasoning|cache|guard/i;

/** A message whose content is a text, or a vendor's blocks in JSON. */
export function plainMessage(role: unknown, content: unknown, calls: readonly Fields[], answers?: unknown): Fields {
  const parsed = jsonIn(content);
  const blocks = Array.isArray(parsed) && parsed.length > 0 && parsed.every(isBlock) ? parsed.map(partOf) : undefined;
  const isResult = answers !== undefined || ['tool', 'function'].includes(keywordIn(role) ?? '');
  if (isResult && !blocks?.some(({ type }) => type === 'tool_call_response')) {
    return { role, parts: [{ type: 'tool_call_response', id: answers, response: content }] };
  }
  const isEmpty = content === undefined || content === null || content === 'null' || content === '[]';
  return { role, parts: [...(blocks ?? (isEmpty ? [] : [{ type: 'text', content }])), ...calls] };
}

function isBlock(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const [only, ...others] = Object.keys(value);
  return BLOCK_TYPE.test(textIn(value.type) ?? (others.length === 0 ? (only ?? '') : ''));
}

/** Strands writes Bedrock's blocks, wrapped in Python and flat in TypeScript; other instrumentations, Anthropic's. */
function partOf(value: unknown): Fields {
  const block = fieldsIn(value);
  const kind = textIn(block.type) ?? Object.keys(block)[0] ?? '';
  const inner = isRecord(block[kind]) ? fieldsIn(block[kind]) : block;
  const id = inner.toolUseId ?? inner.tool_use_id ?? inner.id;
  if (/^tool_?use/i.test(kind)) return { type: 'tool_call', id, name: inner.name, arguments: inner.input };
  if (/^tool_?result/i.test(kind)) {
    const failed = inner.status === 'error' || inner.is_error === true;
    return { type: 'tool_call_response', id, response: inner.content, failed };
  }
  if (/^(?:thinking|reasoning)/.test(kind)) {
    return { type: 'reasoning', content: inner.thinking ?? fieldsIn(inner.reasoningText).text ?? inner.text };
  }
  return /text/.test(kind) ? { type: 'text', content: inner.text } : { type: /^image/.test(kind) ? 'image' : kind };
}
