import pMap from 'p-map';
import { evidenceBytes } from '../../capture/session.js';
import { unique } from '../../collections.js';
import type { Memory } from '../../memory.js';
import type { Citation, Note } from '../../notes/note.js';
import type { EvidenceEvent } from '../../sanitize/evidence.js';
import { wordsOf } from '../../sanitize/sanitizer.js';
import { sessionKey } from '../../scope.js';
import { storedEvents } from '../stored-events.js';

const READS_AT_ONCE = 16;

export const QUOTE_CHECKS = ['stands', 'differs', 'gone', 'unchecked'] as const;
export type QuoteCheck = (typeof QUOTE_CHECKS)[number];

export interface ReadSession {
  readonly user?: string;
  readonly session: string;
  readonly createdAt: string;
  /** Absent when it was not read, for its size. */
  readonly events?: ReadonlyMap<string, EvidenceEvent>;
}

/** The key of the session that a note's quote is from. */
export function sessionOf(tenant: string, { space }: Note, { user, session }: Citation): string {
  return sessionKey({ tenant, space, user, session });
}

/** Reads sessions by key, up to `maxBytes` of evidence in all. One that no longer exists is left out. */
export async function readSessions(
  memory: Memory,
  keys: readonly string[],
  maxBytes: number,
): Promise<Map<string, ReadSession>> {
  const heads = (await memory.sessions.getMany(unique(keys))).map(({ value }) => value);
  let room = maxBytes;
  const fitting = heads.filter((head) => {
    const fits = evidenceBytes(head) <= room;
    if (fits) room -= evidenceBytes(head);
    return fits;
  });
  const events = await pMap(fitting, (head) => storedEvents(memory, head), { concurrency: READS_AT_ONCE });
  const read = new Map(fitting.map(({ key }, n) => [key, new Map(events[n]?.map((event) => [event.id, event]))]));
  return new Map(
    heads.map(({ key, user, session, createdAt }) => [key, { user, session, createdAt, events: read.get(key) }]),
  );
}

export function checkQuote({ event: id, quote }: Citation, session: ReadSession | undefined): QuoteCheck {
  if (session && !session.events) return 'unchecked';
  const event = session?.events?.get(id);
  if (!event) return 'gone';
  return wordsOf(event).includes(quote) ? 'stands' : 'differs';
}
