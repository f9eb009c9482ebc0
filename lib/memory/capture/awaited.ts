import { unique } from '../collections.js';
import { isoTime } from '../ports/clock.js';
import type { RawRecord } from '../ports/raw-log.js';
import type { Key, Write } from '../ports/table.js';
import { hashKey } from '../scope.js';
import { pointerKey } from '../storage/pointer-list.js';

/** Every acknowledged record passes through these, so there are sixteen. */
export const AWAITED_LISTS = [...'0123456789abcdef'].map((digit) => `awaited#${digit}`);

export type RecordName = Omit<RawRecord, 'sealed'>;

/** A record that was acknowledged, and that the sanitizer has not reached. The lists hold the oldest first. */
export interface AwaitedRecord extends RecordName {
  /** Signs of its first and last new event. Once its session holds both, it has come or was sent again. */
  readonly signs: readonly string[];
}

export function awaitedKey({ id, receivedAt }: RecordName): Key {
  return pointerKey(`awaited#${hashKey('awaited', id)[0]}`, `${isoTime(receivedAt)}#${id}`);
}

export function awaitedWrite({ id, sessionKey, receivedAt }: RecordName, newEventIds: readonly string[]): Write {
  const signs = unique([...newEventIds.slice(0, 1), ...newEventIds.slice(-1)]).map(signOf);
  const value: AwaitedRecord = { id, sessionKey, receivedAt, signs };
  return { put: awaitedKey(value), value };
}

/** What a session still lacks of its lost logs, now that it holds these events. Nothing, once it is whole. */
export function stillLost(
  lost: readonly string[] | undefined,
  events: readonly { id: string }[],
): string[] | undefined {
  if (!lost) return undefined;
  const held = new Set(events.map(({ id }) => signOf(id)));
  const lacking = lost.filter((sign) => !held.has(sign));
  return lacking.length > 0 ? lacking : undefined;
}

function signOf(eventId: string): string {
  return hashKey('event', eventId).slice(0, 12);
}
