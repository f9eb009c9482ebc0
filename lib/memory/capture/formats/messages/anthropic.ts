import { fieldsIn, keywordIn, textIn } from '../values.js';
import { outputText } from './content.js';
import type { BlockReader } from './reading.js';

const SERVER_TOOLS = [
  'web_search',
  'web_fetch',
  'code_execution',
  'bash_code_execution',
  'text_editor_code_execution',
  'tool_search',
  'advisor',
];

const readUse: BlockReader = (block, reading) => void reading.call(block.id, block.name, block.input);

const readResult: BlockReader = (block, reading) => {
  const error = typeof block.is_error === 'boolean' ? block.is_error : undefined;
  reading.result({ call: block.tool_use_id, text: outputText(block.content, reading.leaveOut), error });
};

/** The result of a tool that Anthropic runs. Its encrypted and binary parts are of no use to anyone else. */
const readServerResult: BlockReader = (block, reading) => {
  const { type, return_code } = fieldsIn(block.content);
  const text = JSON.stringify(block.content ?? '', (key, value: unknown) => {
    if (key.startsWith('encrypted_')) return undefined;
    if (fieldsIn(value).type !== 'base64') return value;
    reading.leaveOut('file');
    return undefined;
  });
  const error = Boolean(keywordIn(type)?.endsWith('_error') || return_code);
  reading.result({ call: block.tool_use_id, text: text ?? '', error });
};

export const ANTHROPIC_BLOCKS: Record<string, BlockReader> = {
  thinking: (block, reading) => {
    if (textIn(block.thinking)) reading.say('plan', block.thinking);
    else reading.leaveOut('hidden reasoning block');
  },
  redacted_thinking: (_block, reading) => reading.leaveOut('hidden reasoning block'),
  tool_use: readUse,
  server_tool_use: readUse,
  mcp_tool_use: readUse,
  tool_result: readResult,
  mcp_tool_result: readResult,
  ...Object.fromEntries(SERVER_TOOLS.map((tool) => [`${tool}_tool_result`, readServerResult])),
  search_result: (block, reading) => reading.say('state', outputText(block.content, reading.leaveOut)),
  // OpenAI's item of this name is encrypted.
  compaction: (block, reading) => {
    if (textIn(block.content)) reading.say('system', block.content);
    else reading.leaveOut('compaction marker');
  },
};
