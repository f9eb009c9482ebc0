import { isDefined } from '../../../collections.js';
import { type Fields, fieldsIn, idIn, jsonIn, timeIn } from '../values.js';

const USER = ['user', 'user_id', 'userId', 'safety_identifier'];
const SESSION = ['session_id', 'sessionId', 'conversation_id', 'conversationId', 'thread_id', 'threadId'];
const OTHER_SESSION = ['chat_id', 'chatId', 'session', 'conversation'];
const TIME = ['timestamp', 'created_at', 'createdAt', 'created', 'ts', 'time', 'at', 'start_time', 'startTime'];
/** Claude Code sends its session inside the user's id, which would make a new user of every session. */
const USER_AND_SESSION = /^(user_.+)_session_([\da-f-]{36})$/;

export interface Names {
  readonly user?: string;
  readonly session?: string;
}

/** Whose conversation it is, by the first of these objects that says so, itself or in its metadata. */
export function namesIn(...holders: readonly unknown[]): Names {
  const places = holders.map(fieldsIn).flatMap(placesIn);
  const first = (fields: readonly string[]): unknown =>
    places.flatMap((place) => fields.map((field) => fieldsIn(place[field]).id ?? place[field])).find(idIn);
  const user = first(USER);
  const packed = fieldsIn(jsonIn(user));
  const [, account, visit] = USER_AND_SESSION.exec(idIn(user) ?? '') ?? [];
  return {
    user: idIn(packed.account_uuid) ?? idIn(packed.device_id) ?? idIn(account ?? user),
    session: idIn(first([...SESSION, ...OTHER_SESSION]) ?? packed.session_id ?? visit),
  };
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
