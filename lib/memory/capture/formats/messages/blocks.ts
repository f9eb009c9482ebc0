import { isRecord } from '../../../json.js';
import { type Fields, fieldsIn, keywordIn, listIn } from '../values.js';
import { ANTHROPIC_BLOCKS } from './anthropic.js';
import { BEDROCK_BLOCKS, STRANDS_BLOCKS } from './bedrock.js';
import { blocksIn, mediumOf, textOfBlock } from './content.js';
import { sayAsUser } from './harness.js';
import { LANGCHAIN_BLOCKS } from './langchain.js';
import { OPENAI_CHAT_BLOCKS } from './openai-chat.js';
import { RESPONSES_ITEMS } from './openai-responses.js';
import type { BlockReader, Reading, Voice } from './reading.js';
import { readToolPart, VERCEL_PARTS } from './vercel.js';

/** No two dialects give one type two meanings, and LangChain passes each provider's blocks on, so one table serves. */
const BY_TYPE = new Map<string, BlockReader>(
  [OPENAI_CHAT_BLOCKS, RESPONSES_ITEMS, ANTHROPIC_BLOCKS, STRANDS_BLOCKS, VERCEL_PARTS, LANGCHAIN_BLOCKS].flatMap(
    Object.entries,
  ),
);
const BY_KEY = new Map(Object.entries(BEDROCK_BLOCKS));

export function readContent(content: unknown, reading: Reading, voice: Voice): void {
  let followsCitation = false;
  for (const written of blocksIn(content)) {
    const outer = fieldsIn(written);
    const block = outer.type === 'non_standard' ? fieldsIn(outer.value) : outer;
    const text = textOfBlock(written);
    // A sentence is cut into blocks where a citation begins and ends.
    const isCited = listIn(block.citations).length > 0 || isRecord(block.citationsContent ?? block.citations);
    if (text === undefined) readBlock(block, reading, voice);
    else if (voice === 'user') sayAsUser(text, reading);
    else reading.say(voice, text, isCited || followsCitation ? '' : '\n');
    followsCitation = isCited;
  }
}

/** Whether a block is a tool's result, or the answer to a request for approval. */
export function isResultBlock(block: unknown): boolean {
  const { type, toolResult } = fieldsIn(block);
  return isRecord(toolResult) || /^tool[-_](?:result|error|approval-response)$/.test(keywordIn(type) ?? '');
}

function readBlock(block: Fields, reading: Reading, voice: Voice): void {
  const type = keywordIn(block.type) ?? '';
  const isToolPart = type.startsWith('tool-') && 'state' in block;
  const reader = isToolPart ? readToolPart : BY_TYPE.get(type);
  if (reader) return void reader(block, reading, voice);
  for (const [key, inner] of Object.entries(block)) {
    const keyed = BY_KEY.get(key);
    if (keyed && isRecord(inner)) return void keyed(inner, reading, voice);
  }
  reading.leaveOut(mediumOf(block) ?? (type.startsWith('data-') ? 'data part' : 'unknown content block'));
}
