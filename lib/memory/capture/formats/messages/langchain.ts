import { isRecord } from '../../../json.js';
import { type Fields, fieldsIn, keywordIn, listIn, textIn } from '../values.js';
import { outputText } from './content.js';
import type { BlockReader } from './reading.js';

const MESSAGE_TYPE = /^(human|ai|system|tool|function|chat|generic|remove|developer)(?:message(?:chunk)?)?$/;
const BODY_FIELDS = ['content', 'content_blocks', 'contentBlocks', 'tool_calls'];
const TUPLE_ROLES = new Set(['human', 'user', 'ai', 'assistant', 'system', 'developer']);

/** What the human-in-the-loop middleware tells the model when a person said no and gave no reason. */
export const REJECTED = /^User rejected the tool call for /;

/** A LangChain message in any serialisation, as plain fields with a `role`. Undefined for any other value. */
export function langchainMessageIn(value: unknown): Fields | undefined {
  if (Array.isArray(value)) {
    const [role, content] = value;
    return value.length === 2 && TUPLE_ROLES.has(keywordIn(role) ?? '') ? { role, content } : undefined;
  }
  const outer = fieldsIn(value);
  const name = outer.lc ? listIn(outer.id).at(-1) : (outer.type ?? listIn(outer.lc_id).at(-1));
  const type = MESSAGE_TYPE.exec(keywordIn(name) ?? '')?.[1];
  const fields = [outer.kwargs, outer.data, outer.lc_kwargs].find(isRecord) ?? outer;
  if (!type || !(type === 'remove' ? ['id'] : BODY_FIELDS).some((key) => key in fields)) return undefined;
  const extra = fieldsIn(fields.additional_kwargs);
  const response = fieldsIn(fields.response_metadata);
  // Older versions keep calls only as the provider sent them.
  const hasParsedCalls = listIn(fields.tool_calls).length + listIn(fields.invalid_tool_calls).length > 0;
  return {
    ...extra,
    ...fields,
    role: extra.lc_source === 'summarization' ? 'system' : (textIn(fields.role) ?? type),
    content: fields.content ?? fields.content_blocks ?? fields.contentBlocks,
    tool_calls: hasParsedCalls ? fields.tool_calls : extra.tool_calls,
    usage: fields.usage_metadata ?? response.token_usage ?? response.tokenUsage ?? response.usage,
  };
}

const readCall: BlockReader = (block, reading) => {
  // The parts of OpenTelemetry's messages have this type too, with `arguments`.
  reading.call(block.id, block.name, block.args ?? block.arguments);
};

const readServerResult: BlockReader = (block, reading) => {
  const text = outputText(block.output, reading.leaveOut);
  reading.result({ call: block.tool_call_id ?? block.toolCallId, text, error: keywordIn(block.status) === 'error' });
};

/** The standard content blocks of version 1. */
export const LANGCHAIN_BLOCKS: Record<string, BlockReader> = {
  tool_call: readCall,
  invalid_tool_call: readCall,
  server_tool_call: readCall,
  server_tool_result: readServerResult,
  server_tool_call_result: readServerResult,
  tool_call_chunk: (_block, reading) => reading.leaveOut('unfinished tool call'),
  reasoning_content: (block, reading) => reading.say('plan', fieldsIn(block.reasoning_content).text),
};
