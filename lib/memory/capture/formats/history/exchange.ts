import type { LogEvent } from '../../log.js';
import type { Keeping } from '../keeping.js';
import type { Place } from './tree.js';

/** An `id` here only tells the event from others with the same content. It may ask to be kept in its own way. */
export type Said = LogEvent & Keeping;

/** One model call, or a whole conversation. */
export interface Exchange {
  readonly line: number;
  readonly space?: string;
  readonly user?: string;
  readonly session?: string;
  /** Keeps apart conversations that name no session, as the keys of an object that holds several do. */
  readonly label?: string;
  /** What the model was sent. */
  readonly history: readonly Said[];
  readonly reply?: readonly LogEvent[];
  /** The time of the events that have none. */
  readonly at?: string;
  readonly replyId?: string;
  /** The provider keeps the history, and this follows the reply with that id. */
  readonly previousReplyId?: string;
  /** The provider keeps the history under `session`, so nothing here is a repeat. */
  readonly isOnlyNew?: boolean;
  /** For the events that are first seen here. */
  readonly keeping?: Keeping;
  /** Its messages stood alone, so the rest of their conversation may be elsewhere. */
  readonly isLoose?: boolean;
  /** What `add` gave for the part before, when one conversation is read in parts. */
  readonly after?: Place;
}

/** Events before one with a time of its own are left without, since they happened no later than it. */
export function timed(events: readonly LogEvent[], at: string | undefined): readonly LogEvent[] {
  if (!at) return events;
  const last = events.findLastIndex((event) => event.at);
  const own = events[last]?.at ?? at;
  return events.map((event, index) => (index > last ? { ...event, at: own > at ? own : at } : event));
}
