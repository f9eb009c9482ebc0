import { isRecord } from '../../json.js';
import { FORMATS } from '../formats/index.js';
import { isMessage } from '../formats/messages/index.js';
import { namesIn } from '../formats/names.js';
import { TEXT_EVENT_TYPES } from '../log.js';

/** The name of Somni's own format. */
export const OWN_FORMAT = 'somni';
export const FORMAT_NAMES: readonly string[] = [OWN_FORMAT, ...FORMATS.map(({ name }) => name)];

/** Their readers take one another's messages, and a single message seldom shows which of them it is in. */
const MESSAGE_FORMATS = new Set([
  'langchain',
  'strands',
  'vercel-ai',
  'bedrock-converse',
  'anthropic',
  'openai-responses',
  'openai-chat',
]);
/** No other format reads these beside `messages`, and to ignore one would store a log where it was not meant to be. */
const OWN_FIELD = /^(offset|(space|sensitivity)[-_]?(id|name))$/i;
/** Other formats take these too, so they mark a log of Somni's own only where nothing else shows one of theirs. */
const SHARED_FIELD = /^(space|sensitivity)$/i;
const CALL_FIELDS = ['model', 'modelId', 'response', 'choices'];
/** Where a message that lacks its `content` may have its words. An account has a `role` too, but none of these. */
const TEXT_FIELD = /^(text|message|msg|body|value|contents?|utterance)$/i;
const EVENT_TYPES = new Set<unknown>([...TEXT_EVENT_TYPES, 'tool_call', 'tool_result', 'feedback', 'outcome']);

/** The name of the format that one value shows. */
export function formatOf(value: unknown): string | undefined {
  if (isOwnLog(value)) return OWN_FORMAT;
  const other = FORMATS.find((format) => format.recognises(value));
  return other?.name ?? (isRecord(value) && 'events' in value ? OWN_FORMAT : undefined);
}

export function isOwnLog(value: unknown): boolean {
  if (!isRecord(value) || !('events' in value || 'messages' in value)) return false;
  const isNamed = typeof value.session === 'string' || typeof value.session === 'number';
  if (isNamed || !('messages' in value)) return isNamed;
  const has = (pattern: RegExp): boolean => Object.keys(value).some((field) => pattern.test(field));
  return (
    has(OWN_FIELD) || (has(SHARED_FIELD) && !namesIn(value).session && !CALL_FIELDS.some((field) => field in value))
  );
}

export function isMessageFormat(name: string | undefined): boolean {
  return MESSAGE_FORMATS.has(name ?? '');
}

/** A message, bare or in a row with its time. It shows little: an odd line of a transcript looks just the same. */
export function isLooseMessage(value: unknown): boolean {
  return isMessage(value) || (isRecord(value) && isMessage(value.message));
}

/** The format of a value that does not belong in a file of format `name`. */
export function foreignFormatOf(value: unknown, name: string): string | undefined {
  const shown = formatOf(value);
  if (!shown || shown === name) return undefined;
  if (shown === OWN_FORMAT) return isOwnLog(value) ? shown : undefined;
  if (isMessageFormat(name)) return isMessageFormat(shown) ? undefined : shown;
  if (FORMATS.find((format) => format.name === name)?.recognises(value)) return undefined;
  return name !== OWN_FORMAT && isMessageFormat(shown) && isLooseMessage(value) ? undefined : shown;
}

/** Whether a value in no format seems meant as a log of Somni's own. */
export function isNearMiss(value: unknown): boolean {
  return isRecord(value) && ('session' in value || hintFor(value) !== '');
}

/** Says what a value is instead of a log, where its shape tells. */
export function hintFor(value: unknown): string {
  if (!isRecord(value) || 'events' in value || isOwnLog(value)) return '';
  const holdsLog = (inner: unknown): boolean => isRecord(inner) && formatOf(inner) !== undefined;
  for (const [key, inner] of Object.entries(value).filter(([key]) => /^(?!messages$)[a-z_]{1,20}$/i.test(key))) {
    if (holdsLog(inner)) return `; the log is inside \`${key}\`: pipe the file in through \`jq -c .${key}\``;
    if (Array.isArray(inner) && holdsLog(inner[0])) {
      return `; the logs are inside \`${key}\`: pipe the file in through \`jq -c '.${key}[]'\``;
    }
  }
  if (
    Array.isArray(value.messages) ||
    ('role' in value && Object.keys(value).some((field) => TEXT_FIELD.test(field)))
  ) {
    return '; this looks like a chat transcript, but its messages lack a `role` or its `content`';
  }
  return EVENT_TYPES.has(value.type) ? '; this looks like one event: a log is {"session": …, "events": […]}' : '';
}
