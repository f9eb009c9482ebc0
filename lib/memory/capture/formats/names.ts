import { isDefined } from '../../collections.js';
import { isRecord } from '../../json.js';
import { hashKey } from '../../scope.js';
import { type Fields, fieldsIn, idIn, jsonIn } from './values.js';

// Fields are known by their letters alone, so `userID`, `UserId` and `user-id` are all `userid`.
const USER = ['user', 'userid', 'enduser', 'enduserid', 'xuserid', 'safetyidentifier', 'langgraphauthuserid'];
/** These may be the user, or may be a display name, a database's login or the subject of a ticket. */
const USER_LOOKALIKES = ['username', 'useremail', 'userlogin', 'useruuid', 'userkey', 'customerid', 'uid'];
const SESSION = ['sessionid', 'conversationid', 'threadid', 'chatid', 'session', 'conversation'];
/** Where loggers and frameworks put what they know about a call. */
const PLACES = [
  'metadata',
  'requestmetadata',
  'configurable',
  'config',
  'provideroptions',
  'openai',
  'meta',
  'context',
  'extra',
  'extrabody',
  'properties',
  'attributes',
  'labels',
  'headers',
  'modelparameters',
];
const DEEPEST_PLACE = 2;
/** Claude Code sends its session inside the user's id, which would make a new user of every session. */
const USER_AND_SESSION = /^(user_.+)_session_([\da-f-]{36})$/;
const UNREADABLE_USER = "the user's id must be text, or a whole number of at most 15 digits";

const SEVERAL_USERS =
  'its messages name different users, so whose it is cannot be told; send each as a line with its `user_id`';

/** Why it cannot be told whose a conversation is. To read it as nobody's would show it to the whole space. */
export interface Doubt {
  readonly reason: string;
  /** What stands where the user's id should. */
  readonly mark: string;
  readonly yieldsToDefault?: boolean;
}

export interface Names {
  readonly space?: string;
  readonly user?: string;
  readonly session?: string;
  readonly doubt?: Doubt;
}

/** One object's fields, by their letters. */
export type Place = ReadonlyMap<string, unknown>;

/** Whose conversation it is, by the first of these objects that says so, itself or in its metadata. */
export function namesIn(...holders: readonly unknown[]): Names {
  const places = holders.flatMap((holder) => placesIn(holder));
  const users = valuesOf(USER, places);
  const named = users.find(idIn);
  const packed = fieldsIn(jsonIn(named));
  const [, account, visit] = USER_AND_SESSION.exec(idIn(named) ?? '') ?? [];
  const user = idIn(packed.account_uuid) ?? idIn(packed.device_id) ?? idIn(account ?? named);
  return {
    // In metadata, a plain `space` is as likely a wiki's.
    space: [...valuesOf(['space'], holders.map(placeOf)), ...valuesOf(['somnispace'], places)]
      .map(idIn)
      .find(isDefined),
    user,
    session: idIn(valuesOf(SESSION, places).find(idIn) ?? packed.session_id ?? visit),
    doubt: user === undefined ? doubtIn(users, places) : undefined,
  };
}

/** The names of a conversation whose messages may name their user too. */
export function namesWith(messages: readonly unknown[], outer: Names): Names {
  let names = outer;
  for (const { user, doubt } of messages.map((message) => namesIn(message))) {
    if (user && names.user && user !== names.user) return { ...names, doubt: { reason: SEVERAL_USERS, mark: user } };
    if (user) names = { ...names, user, doubt: undefined };
    else if (doubt && !names.user) names = { ...names, doubt: names.doubt ?? doubt };
  }
  return names;
}

/** Why a conversation with these names must not be stored, if it must not. */
export function refusalOf({ doubt }: Names, hasDefaultUser: boolean | undefined): string | undefined {
  return doubt?.yieldsToDefault && hasDefaultUser ? undefined : doubt?.reason;
}

/** Tells users apart, also those who cannot be named. */
export function personOf({ user, doubt }: Names): string | undefined {
  return user ?? doubt?.mark;
}

/** An object, and then those inside it that describe it. */
export function placesIn(holder: unknown, depth = 0): Place[] {
  if (!isRecord(holder)) return [];
  const place = placeOf(holder);
  const inner = depth < DEEPEST_PLACE ? PLACES.filter((name) => place.has(name)) : [];
  return [place, ...inner.flatMap((name) => placesIn(jsonIn(place.get(name)), depth + 1))];
}

export function placeOf(holder: unknown): Place {
  const fields: Fields = fieldsIn(holder);
  const filled = Object.keys(fields).filter((field) => (fields[field] ?? '') !== '');
  return new Map(filled.map((field) => [field.toLowerCase().replace(/[-_.]/g, ''), fields[field]]));
}

export function valuesOf(fields: readonly string[], places: readonly Place[]): unknown[] {
  const values: unknown[] = [];
  for (const place of places) {
    for (const field of fields) if (place.has(field)) values.push(fieldsIn(place.get(field)).id ?? place.get(field));
  }
  return values;
}

function doubtIn(users: readonly unknown[], places: readonly Place[]): Doubt | undefined {
  const unreadable = users.find((user) => typeof user !== 'string');
  if (unreadable !== undefined) return { reason: UNREADABLE_USER, mark: hashKey(JSON.stringify(unreadable)) };
  const mark = valuesOf(USER_LOOKALIKES, places).map(idIn).find(isDefined);
  const reason =
    'a field such as `username`, `user_email` or `customer_id` seems to name the user, but none gives their id; ' +
    'add `user_id`, or pass --user or ?user=';
  return mark === undefined ? undefined : { reason, mark, yieldsToDefault: true };
}
