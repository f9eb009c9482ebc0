import { isDefined } from '../../../collections.js';
import { type Fields, fieldsIn, idIn, jsonIn, timeIn } from '../values.js';

const USER = ['user', 'user_id', 'userId', 'safety_identifier'];
const SESSION = [
  'session_id',
  'sessionId',
  'conversation_id',
  'conversationId',
  'thread_id',
  'threadId',
  'chat_id',
  'chatId',
  'session',
  'conversation',
];
const TIME = ['timestamp', 'created_at', 'createdAt', 'created', 'ts', 'time', 'at', 'start_time', 'startTime'];
/** Claude Code sends its session inside the user's id, which would make a new user of every session. */
const USER_AND_SESSION = /^(user_.+)_session_([\da-f-]{36})$/;

export interface Names {
  readonly user?: string;
  readonly session?: string;
}

/** Whose conversation it is, by the first of these objects that says so, itself or in its metadata. */
export function namesIn(...holders: readonly unknown[]): Names {
  const user = valuesOf(USER, holders).find(idIn);
  const packed = fieldsIn(jsonIn(user));
  const [, account, visit] = USER_AND_SESSION.exec(idIn(user) ?? '') ?? [];
  return {
    user: idIn(packed.account_uuid) ?? idIn(packed.device_id) ?? idIn(account ?? user),
    session: idIn(valuesOf(SESSION, holders).find(idIn) ?? packed.session_id ?? visit),
  };
}

/** To read such a conversation as nobody's would show it to the whole space. */
export function hasUnreadableUser(...holders: readonly unknown[]): boolean {
  const users = valuesOf(USER, holders);
  return !users.some(idIn) && users.some((user) => typeof user !== 'string');
}

function valuesOf(fields: readonly string[], holders: readonly unknown[]): unknown[] {
  const values: unknown[] = [];
  for (const place of holders.map(fieldsIn).flatMap(placesIn)) {
    for (const field of fields) {
      const value = place[field] ?? undefined;
      if (value !== undefined) values.push(fieldsIn(value).id ?? value);
    }
  }
  return values;
}

export function timeOf(holder: Fields): string | undefined {
  return TIME.map((field) => holder[field])
    .filter(isDefined)
    .map(timeIn)
    .find(isDefined);
}

function placesIn(holder: Fields): Fields[] {
  const config = fieldsIn(holder.config);
  const { openai } = fieldsIn(holder.providerOptions);
  const inner = [holder.metadata, holder.requestMetadata, holder.configurable, config.configurable, config.metadata];
  return [holder, ...[...inner, openai].filter(isDefined).map((place) => fieldsIn(jsonIn(place)))];
}
