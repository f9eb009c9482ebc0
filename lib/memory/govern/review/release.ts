import { hasPassages, type Segment, type SessionHead } from '../../capture/session.js';
import { isFinished } from '../../dream/dream.js';
import { markDue } from '../../dream/schedule.js';
import { pendingPlace } from '../../dream/select.js';
import { SomniError } from '../../errors.js';
import type { Memory } from '../../memory.js';
import { type Write, WriteConflict } from '../../ports/table.js';
import { deniedEvents } from '../../sanitize/dialogue.js';
import type { EvidenceEvent } from '../../sanitize/evidence.js';
import { quarantineReason } from '../../sanitize/triage.js';
import { type SessionRef, sessionKey } from '../../scope.js';
import { outboxWrite } from '../../storage/outbox.js';

const MAX_DENIED = 100;

/** Lifts the quarantine of some events, so that they are indexed and dreamed. Tells whether their session still exists. */
export async function releaseEvents(
  memory: Memory,
  ref: SessionRef,
  ids: readonly string[],
  alongside: readonly Write[],
): Promise<boolean> {
  const row = await memory.sessions.get(sessionKey(ref));
  if (!row) return false;
  await requireUnread(memory, row.value);
  const { head, events: stored } = await memory.evidence.read(row.value);
  if (head !== row.value) throw new WriteConflict();
  const events = stored.map((event) =>
    ids.includes(event.id) ? { ...event, quarantined: undefined, released: true } : event,
  );
  const sequences = events.filter(({ id }) => ids.includes(id)).map(({ place }) => place.sequence);
  if (sequences.length === 0) return false;

  const now = memory.clock.now();
  const after: SessionHead = {
    ...head,
    segments: await restage(memory, head, events, sequences),
    quarantine: quarantineReason(events),
    denied: deniedEvents(events).slice(-MAX_DENIED),
    pending: pendingPlace(head, events, now),
    // Its transcript has new lines in the middle, so the model reads it from the start.
    reflected: undefined,
  };
  const range = { from: Math.min(...sequences), to: Math.max(...sequences) + 1 };
  const indexing = hasPassages(head) ? [outboxWrite({ type: 'evidence', sessionKey: head.key, ...range }, now)] : [];
  try {
    await memory.table.transact([...memory.sessions.writes(row, after), ...indexing, ...alongside]);
  } catch (error) {
    // After any other error the commit may have landed, and then it needs its blobs.
    if (error instanceof WriteConflict) await memory.evidence.discard(after.segments, head.segments);
    throw error;
  }
  await memory.evidence.discard(head.segments, after.segments);
  await markDue(memory, ref, head.key);
  return true;
}

/** A dream that is reading the session would mark it as read, without having seen what is released. */
async function requireUnread(memory: Memory, head: SessionHead): Promise<void> {
  if (!head.pending && head.waiting?.stage !== 'reflect') return;
  const [latest] = (await memory.dreams.list(head, { limit: 1 })).items;
  if (latest && !isFinished(latest)) throw new SomniError('busy', 'A dream may be reading its session. Try again.');
}

/** A blob is never changed, so each that holds one of these places is written anew. */
async function restage(
  memory: Memory,
  head: SessionHead,
  events: readonly EvidenceEvent[],
  sequences: readonly number[],
): Promise<Segment[]> {
  const segments: Segment[] = [];
  let start = 0;
  for (const segment of head.segments) {
    const isInIt = (sequence: number): boolean => sequence >= start && sequence < start + segment.events;
    if (sequences.some(isInIt)) {
      const own = events.filter(({ place }) => isInIt(place.sequence));
      segments.push(await memory.evidence.write(head.key, own));
    } else segments.push(segment);
    start += segment.events;
  }
  return segments;
}
