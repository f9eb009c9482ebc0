import { isRecord } from '../../../json.js';
import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { blocksIn } from '../messages/content.js';
import { eventsOfMessages, isMessage } from '../messages/index.js';
import { tokensIn } from '../messages/usage.js';
import { type Fields, fieldsIn, listIn, textIn } from '../values.js';
import type { Run } from './runs.js';

const QUESTIONS = ['input', 'question', 'query', 'user_input', 'user_message', 'message', 'prompt', 'text'];
const ANSWERS = ['output', 'outputs', 'answer', 'result', 'response', 'message', 'content', 'text'];

/** What a run was sent: by LangChain, by a wrapped client of a provider, or by a traced function. */
export function inputOf({ inputs = {} }: Run, leaveOut: LeaveOut): LogEvent[] {
  const system = inputs.system ?? inputs.instructions;
  const given = inputs.messages ?? inputs.prompts ?? inputs.contents ?? fieldsIn(inputs.input).messages;
  const asked = messagesIn(given ?? firstOf(inputs, QUESTIONS));
  const earlier = messagesIn(inputs.chat_history).filter(isMessage);
  return eventsOfMessages([...(system ? [{ role: 'system', content: system }] : []), ...earlier, ...asked], leaveOut);
}

/** What a run answered. Of several candidates, the first. */
export function outputOf({ outputs = {} }: Run, leaveOut: LeaveOut): LogEvent[] {
  const answer = isMessage(outputs) ? outputs : answerIn(unwrapped(outputs));
  const spoken = (message: unknown): unknown =>
    typeof message === 'string' ? { role: 'assistant', content: message } : message;
  return eventsOfMessages(messagesIn(answer).map(spoken), leaveOut);
}

export function tokensOf({ outputs = {}, metadata, tokens }: Run): number | undefined {
  const { token_usage, tokenUsage, usage } = fieldsIn(outputs.llm_output ?? outputs.llmOutput);
  const places = [
    outputs.usage_metadata,
    metadata.usage_metadata,
    unwrapped(outputs).usage,
    token_usage,
    tokenUsage,
    usage,
  ];
  return tokens ?? tokensIn(places.find(isRecord));
}

function answerIn(outputs: Fields): unknown {
  const [candidate] = listIn(outputs.generations ?? outputs.choices).flat();
  if (candidate) return fieldsIn(candidate).message ?? fieldsIn(candidate).text;
  return isMessage(outputs) ? outputs : (outputs.messages ?? firstOf(outputs, ANSWERS));
}

/** What a traced function returns is put under a key, unless it is a plain dictionary. */
function unwrapped(outputs: Fields): Fields {
  return [outputs.output, outputs.outputs].find(isRecord) ?? outputs;
}

function firstOf(fields: Fields, names: readonly string[]): unknown {
  return names.map((name) => fields[name]).find((value) => textIn(value) || messagesIn(value).some(isMessage));
}

/** LangChain wraps a model's messages in a batch of one. */
function messagesIn(value: unknown): unknown[] {
  if (isMessage(value)) return [value];
  return blocksIn(value).flatMap((item) => (isMessage(item) ? [item] : item));
}
