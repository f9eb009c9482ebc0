import { isRecord } from '../../../json.js';
import { type Fields, fieldsIn, listIn } from '../values.js';
import type { BlockReader, Reading } from './reading.js';

export const OPENAI_CHAT_BLOCKS: Record<string, BlockReader> = {
  refusal: (block, reading) => reading.say('assistant', block.refusal),
};

/** OpenAI has no field for reasoning; compatible servers have these. */
export function readReasoningField(message: Fields, reading: Reading): void {
  reading.say('plan', message.reasoning_content ?? message.reasoning ?? message.thinking);
}

/** What an assistant's message holds beside its content. LangChain's calls differ only in their fields' names. */
export function readCallFields(message: Fields, reading: Reading): void {
  reading.say('assistant', message.refusal);
  if (isRecord(message.audio)) {
    reading.say('assistant', message.audio.transcript);
    reading.leaveOut('audio clip');
  }
  const calls = [...listIn(message.tool_calls ?? message.toolCalls), ...listIn(message.invalid_tool_calls)];
  if (calls.length === 0 && isRecord(message.function_call)) calls.push(message.function_call);
  for (const call of calls.map(fieldsIn)) {
    const asked = fieldsIn(call.function ?? call.custom ?? call);
    reading.call(
      call.id ?? call.toolCallId,
      asked.name ?? asked.toolName,
      asked.arguments ?? asked.args ?? asked.input,
    );
  }
}
