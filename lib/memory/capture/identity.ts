import { canonicalJson } from '../json.js';
import { hashKey } from '../scope.js';
import type { Log, LogEvent } from './log.js';

/** Begins the id of an event that was read from another format. */
const READ_ID = '~read-';

export interface IdentifiedEvent {
  readonly event: LogEvent;
  /** Its place in the log's `events`. */
  readonly index: number;
  readonly id: string;
  readonly fingerprint: string;
}

export interface SortedEvents {
  readonly added: IdentifiedEvent[];
  /** Known ids, sent with other content. */
  readonly conflicts: IdentifiedEvent[];
  readonly duplicates: number;
}

/**
 * Tells a log's new events from those that a session has, and adds them to `known` (fingerprints by id).
 * An event is its `id`; else its content and time; else its content and position.
 */
export function sortEvents(log: Log, known: Map<string, string>, hash: (text: string) => string): SortedEvents {
  const added: IdentifiedEvent[] = [];
  const conflicts: IdentifiedEvent[] = [];
  const repeats = new Map<string, number>();
  log.events.forEach((event, index) => {
    const fingerprint = hash(canonicalJson({ ...event, id: undefined, at: undefined }));
    // One log can hold the same words twice within a tick of a coarse clock.
    const moment = `${fingerprint} ${event.at ?? (log.offset ?? 0) + index}`;
    const repeat = repeats.get(moment) ?? 0;
    repeats.set(moment, repeat + 1);
    const id = event.id ?? `~${hash(`${moment} ${repeat}`)}`;
    const stored = known.get(id);
    if (stored === undefined) {
      known.set(id, fingerprint);
      added.push({ event, index, id, fingerprint });
    } else if (stored !== fingerprint && !isReadId(id)) conflicts.push({ event, index, id, fingerprint });
  });
  return { added, conflicts, duplicates: log.events.length - added.length - conflicts.length };
}

/**
 * An id for an event that a format's reader found. Such an event may come again with less or more detail, as history
 * has no token counts, so the first copy stands and a later one is a duplicate, not a conflict.
 */
export function readId(...parts: readonly (string | number | undefined)[]): string {
  return READ_ID + hashKey(...parts.map((part) => part?.toString()));
}

export function isReadId(id: string): boolean {
  return id.startsWith(READ_ID);
}

export function fingerprintsOf(events: readonly { id: string; fingerprint: string }[]): Map<string, string> {
  return new Map(events.map(({ id, fingerprint }) => [id, fingerprint]));
}
