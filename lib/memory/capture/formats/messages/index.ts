import { isRecord } from '../../../json.js';
import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { countIn, type Fields, fieldsIn, idIn, keywordIn, listIn, timeIn } from '../values.js';
import { isResultBlock, readContent } from './blocks.js';
import { blocksIn, outputText } from './content.js';
import { langchainMessageIn, REJECTED } from './langchain.js';
import { readCallFields, readReasoningField } from './openai-chat.js';
import { RESPONSES_ITEMS } from './openai-responses.js';
import { Reading, type Voice } from './reading.js';
import { tokensIn } from './usage.js';
import { inStepOrder, readToolInvocations } from './vercel.js';

const VOICES = new Map<string | undefined, Voice>([
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['system', 'system'],
  ['developer', 'system'],
]);
const TOOL_ROLES = new Set<string | undefined>(['tool', 'function']);
const BODY_FIELDS = ['content', 'parts', 'tool_calls', 'function_call', 'refusal', 'audio'];

/** What is known of a model call. The time is that of all its events, and the figures go on the first. */
export type Measures = Pick<LogEvent, 'at' | 'tokens' | 'durationMs' | 'costUsd'>;

/** The events of messages in any dialect, mixed or not, in order. They have no ids yet. */
export function eventsOfMessages(messages: readonly unknown[], leaveOut: LeaveOut): LogEvent[] {
  return eventsByMessage(messages, leaveOut).flat();
}

/** The same, as one list for each message. */
export function eventsByMessage(messages: readonly unknown[], leaveOut: LeaveOut): LogEvent[][] {
  const reading = new Reading(leaveOut);
  return messages.map((message) => readMessage(message, reading));
}

/** Whether a value is a message of some dialect, or an item of the Responses API. */
export function isMessage(value: unknown): boolean {
  const fields = fieldsIn(value);
  if (typeof fields.role === 'string') return BODY_FIELDS.some((field) => field in fields);
  return isItem(fields) || langchainMessageIn(value) !== undefined;
}

/** The events of the next message of a conversation. */
export function readMessage(value: unknown, reading: Reading): LogEvent[] {
  const message =
    langchainMessageIn(value) ?? (typeof value === 'string' ? { role: 'user', content: value } : fieldsIn(value));
  const role = keywordIn(message.role);
  const voice = VOICES.get(role);
  if (voice) readTurn(message, reading, voice);
  else if (TOOL_ROLES.has(role)) readToolMessage(message, reading);
  else if (isItem(message)) readContent(message, reading, 'assistant');
  else reading.leaveOut(role ? 'message with an unknown role' : 'value that is no message');

  const speaker = voice && voice !== 'system' ? idIn(message.name) : undefined;
  const events = reading.take().map((event) => (speaker && event.type === voice ? { ...event, speaker } : event));
  return measured(events, measuresOf(message));
}

/** Adds what the events do not say already. */
export function measured(events: readonly LogEvent[], { at, ...figures }: Measures): LogEvent[] {
  const missing = Object.entries(figures).filter(
    ([name, figure]) => figure !== undefined && !events.some((event) => name in event),
  );
  return events.map((event, index) => ({
    ...(at && { at }),
    ...event,
    ...(index === 0 && Object.fromEntries(missing)),
  }));
}

function isItem({ type }: Fields): boolean {
  return Object.hasOwn(RESPONSES_ITEMS, keywordIn(type) ?? '') || type === 'compaction';
}

function readTurn(message: Fields, reading: Reading, voice: Voice): void {
  const hasParts = listIn(message.parts).length > 0;
  if (voice === 'assistant' && !hasParts) readReasoningField(message, reading);
  readToolInvocations(message, reading);
  readContent(hasParts ? inStepOrder(listIn(message.parts)) : message.content, reading, voice);
  if (voice === 'assistant') readCallFields(message, reading);
  for (const _ of listIn(message.experimental_attachments)) reading.leaveOut('file');
}

function readToolMessage(message: Fields, reading: Reading): void {
  const content = message.content ?? message.parts;
  if (blocksIn(content).some(isResultBlock)) return void readContent(content, reading, 'state');
  const text = outputText(content, reading.leaveOut);
  // LangChain writes `success` unless told otherwise, so that word proves nothing.
  const error = keywordIn(message.status) === 'error' || message.is_error === true || undefined;
  const call = message.tool_call_id ?? message.toolCallId;
  reading.result({ call, tool: message.name ?? message.tool_name, text, error, blocked: error && REJECTED.test(text) });
}

function measuresOf(message: Fields): Measures {
  const metadata = fieldsIn(message.metadata);
  const time = message.createdAt ?? message.created_at ?? message.timestamp ?? message.at ?? metadata.createdAt;
  return {
    at: time === undefined ? undefined : timeIn(time),
    tokens: tokensIn([message.usage, metadata.usage, metadata.totalUsage].find(isRecord) ?? metadata),
    durationMs: countIn(fieldsIn(metadata.metrics).latencyMs),
  };
}
