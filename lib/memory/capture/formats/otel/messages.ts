import { type Fields, fieldsIn, jsonIn, keywordIn, listIn } from '../values.js';
import { type Attributes, firstOf, itemsOf } from './attributes.js';
import type { RawSpan } from './containers.js';
import { plainMessage } from './plain-message.js';

const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** What a model or an agent was given. Instrumentations write it in several ways, and some in two at once. */
export function inputMessages(span: RawSpan, attributes: Attributes): unknown[] {
  const instructions = jsonIn(firstOf(attributes, 'gen_ai.system_instructions', 'system_prompt'));
  const messages = firstFilled(
    () => messagesIn(attributes.get('gen_ai.input.messages'), 'user'),
    () => span.events.flatMap(eventMessage),
    () => itemsOf(attributes, 'gen_ai.prompt').map(indexedMessage),
    () => itemsOf(attributes, 'llm.input_messages').map(openInferenceMessage),
    () => messagesIn(firstOf(attributes, 'ai.prompt.messages', 'llm.prompts'), 'user'),
    () => messagesIn(attributes.get('gen_ai.prompt'), 'user'),
  );
  if (!instructions || keywordIn(fieldsIn(messages[0]).role) === 'system') return messages;
  return [{ role: 'system', parts: [instructions].flat() }, ...messages];
}

/** One message a choice. */
export function outputMessages(span: RawSpan, attributes: Attributes): unknown[] {
  return firstFilled(
    () => messagesIn(attributes.get('gen_ai.output.messages'), 'assistant'),
    () => span.events.filter(({ name }) => name === 'gen_ai.choice').map((event) => choiceMessage(event.attributes)),
    () => itemsOf(attributes, 'gen_ai.completion').map(indexedMessage),
    () => itemsOf(attributes, 'llm.output_messages').map(openInferenceMessage),
    () => vercelResponse(attributes),
    () => messagesIn(attributes.get('gen_ai.completion'), 'assistant'),
  );
}

/** A chain's input or output is its code's own value. It is read only where it plainly holds words or messages. */
export function chainMessages(value: unknown, role: 'user' | 'assistant'): unknown[] {
  const parsed = jsonIn(value);
  const fields = fieldsIn(parsed);
  if (Array.isArray(fields.messages)) return role === 'user' ? fields.messages : fields.messages.slice(-1);
  const named = role === 'user' ? [fields.input, fields.question, fields.query] : [fields.answer, fields.output];
  const text = [parsed, ...named].find((candidate) => typeof candidate === 'string');
  return text === undefined ? [] : [{ role, parts: [text] }];
}

function firstFilled(...sources: readonly (() => unknown[])[]): unknown[] {
  for (const source of sources) {
    const messages = source();
    if (messages.length > 0) return messages;
  }
  return [];
}

function messagesIn(value: unknown, role: string): unknown[] {
  const parsed = jsonIn(value);
  // What looks like JSON and is not was cut off by a limit on attributes.
  if (parsed === null || isCutOff(parsed)) return [];
  const messages = [fieldsIn(parsed).messages ?? parsed].flat();
  return messages.map((message) => (typeof message === 'string' ? { role, parts: [message] } : message));
}

export function isCutOff(parsed: unknown): boolean {
  return typeof parsed === 'string' && /^\s*\[\s*\{\s*"/.test(parsed);
}

function eventMessage({ name, attributes }: RawSpan['events'][number]): Fields[] {
  const [, role] = MESSAGE_EVENT.exec(name) ?? [];
  if (!role) return [];
  const body = bodyOf(attributes);
  return [plainMessage(role, body.content, callsOf(body.tool_calls), body.id)];
}

function choiceMessage(attributes: Attributes): Fields {
  const { message } = bodyOf(attributes);
  const whole = fieldsIn(jsonIn(message));
  const isMessage = 'content' in whole || 'tool_calls' in whole;
  return plainMessage('assistant', isMessage ? whole.content : message, callsOf(whole.tool_calls));
}

function bodyOf(attributes: Attributes): Fields {
  return { ...Object.fromEntries(attributes), ...fieldsIn(jsonIn(attributes.get('gen_ai.event.content'))) };
}

function callsOf(calls: unknown): Fields[] {
  return listIn(jsonIn(calls))
    .map(fieldsIn)
    .map((call) => ({ ...fieldsIn(call.function), type: 'tool_call', id: call.id }));
}

function indexedMessage(item: Attributes): Fields {
  const calls = itemsOf(item, 'tool_calls').map((call) => ({
    type: 'tool_call',
    id: call.get('id'),
    name: firstOf(call, 'name', 'function.name'),
    arguments: firstOf(call, 'arguments', 'function.arguments'),
  }));
  return plainMessage(item.get('role'), item.get('content'), calls, item.get('tool_call_id'));
}

function openInferenceMessage(item: Attributes): Fields {
  const calls = itemsOf(item, 'message.tool_calls').map((call) => ({
    type: 'tool_call',
    id: call.get('tool_call.id'),
    name: call.get('tool_call.function.name'),
    arguments: call.get('tool_call.function.arguments'),
  }));
  const name = item.get('message.function_call_name');
  const legacy = name ? [{ type: 'tool_call', name, arguments: item.get('message.function_call_arguments_json') }] : [];
  const blocks = itemsOf(item, 'message.contents')
    .map((block) => ({ type: block.get('message_content.type') ?? 'text', text: block.get('message_content.text') }))
    // Such a block repeats one of the calls.
    .filter(({ type }) => type !== 'tool_use');
  const content = blocks.length > 0 ? blocks : item.get('message.content');
  return plainMessage(item.get('message.role'), content, [...calls, ...legacy], item.get('message.tool_call_id'));
}

function vercelResponse(attributes: Attributes): Fields[] {
  const parts = [
    { type: 'reasoning', content: attributes.get('ai.response.reasoning') },
    { type: 'text', content: firstOf(attributes, 'ai.response.text', 'ai.response.object') },
  ].filter(({ content }) => content);
  const calls = listIn(jsonIn(attributes.get('ai.response.toolCalls')))
    .map(fieldsIn)
    .map((call) => ({
      type: 'tool_call',
      id: call.toolCallId,
      name: call.toolName,
      arguments: call.input ?? call.args,
    }));
  return parts.length + calls.length > 0 ? [{ role: 'assistant', parts: [...parts, ...calls] }] : [];
}
