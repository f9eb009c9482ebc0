import { isReadId } from '../capture/identity.js';
import type { LogEvent } from '../capture/log.js';
import { compareText, unique } from '../collections.js';

declare const sanitized: unique symbol;

/** Only the sanitizer makes this type, and the later stages take no other. */
export type Sanitized<Value> = Value & { readonly [sanitized]: true };

export interface EventPlace {
  /** Counts a session's events in the order that they were stored, from 0. It never changes. */
  readonly sequence: number;
  /** Its own time; else that of a neighbour in its log. Absent when the log gave no times. */
  readonly time?: string;
  /** Its log's `offset`, plus its place in that log. */
  readonly position: number;
  readonly receivedAt: string;
}

export type EvidenceEvent = Sanitized<
  LogEvent & {
    readonly id: string;
    readonly at: string;
    /** Why it is held back from dreams and passages. */
    readonly quarantined?: string;
    /** A reviewer lifted its quarantine, so it is never quarantined again. */
    readonly released?: boolean;
    /** A keyed hash of what was sent, which tells a repeat from other content under the same id. */
    readonly fingerprint: string;
    readonly place: EventPlace;
  }
>;

export type EventOf<Type extends LogEvent['type']> = EvidenceEvent & { readonly type: Type };

export function isType<Type extends LogEvent['type']>(type: Type): (event: EvidenceEvent) => event is EventOf<Type> {
  return (event): event is EventOf<Type> => event.type === type;
}

/** The tools that these events call, each once. */
export function toolsOf(events: readonly EvidenceEvent[]): string[] {
  return unique(events.filter(isType('tool_call')).map(({ tool }) => tool));
}

/**
 * Puts a session's events in the order that they happened, however they arrived: by time, then by position.
 * An event whose position an earlier arrival holds goes to the end, as when each request sends only the newest events.
 */
export function inEventOrder(events: readonly EvidenceEvent[]): EvidenceEvent[] {
  const timed = events.some((event) => event.place.time !== undefined);
  const taken = new Set<number>();
  let end = 0;
  const arrived = events.toSorted(
    ({ place: a }, { place: b }) => compareText(a.receivedAt, b.receivedAt) || a.sequence - b.sequence,
  );
  const times = timesOf(arrived);
  return arrived
    .map((event, index) => {
      const asked = event.place.position;
      const position = taken.has(asked) ? end : asked;
      taken.add(position);
      end = Math.max(end, position + 1);
      return { event, position, time: timed ? (times[index] ?? '') : '' };
    })
    .sort((a, b) => compareText(a.time, b.time) || a.position - b.position)
    .map(({ event }) => event);
}

/** A request to a model has no times. It was made no later than the answer that arrives next, whenever it arrived. */
function timesOf(arrived: readonly EvidenceEvent[]): string[] {
  let answeredAt: string | undefined;
  return arrived
    .toReversed()
    .map(({ id, type, place: { time, receivedAt } }) => {
      if (!isReadId(id)) answeredAt = undefined;
      else if (time) answeredAt = type === 'user' ? undefined : time;
      return time ?? (answeredAt && answeredAt < receivedAt ? answeredAt : receivedAt);
    })
    .reverse();
}
