import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Segment, SessionHead } from '../capture/session.js';
import type { SessionStore } from '../capture/session-store.js';
import { isDefined } from '../collections.js';
import type { Blobs } from '../ports/blobs.js';
import { type EvidenceEvent, inEventOrder } from './evidence.js';

/** A session that arrives an event at a time fills one blob to this size before it starts another. */
const SEGMENT_BYTES = 256 * 1024;
const CACHED_BYTES = 32 * 1024 * 1024;

export class MissingEvidence extends Error {
  override readonly name = 'MissingEvidence';
}

export interface SessionEvidence {
  readonly head: SessionHead;
  /** In the order that they happened. */
  readonly events: readonly EvidenceEvent[];
}

/** What an erasure of the session purges. */
export function evidencePrefix(sessionKey: string): string {
  return `evidence/${sessionKey}/`;
}

/** Sanitized events, in blobs that are never changed. A session's head says which blobs are its present ones. */
export class EvidenceStore {
  /** Full segments, so that each new event of a long session does not fetch and parse all those before it. */
  private readonly cache = new LRUCache<string, EvidenceEvent[]>({ maxSize: CACHED_BYTES });

  constructor(
    private readonly blobs: Blobs,
    private readonly sessions: SessionStore,
  ) {}

  /** Returns a later head than the one given when the session grew meanwhile. */
  async read(head: SessionHead): Promise<SessionEvidence> {
    const contents = await Promise.all(head.segments.map((segment) => this.load(segment)));
    const lost = head.segments[contents.indexOf(undefined)];
    if (!lost) return { head, events: inEventOrder(contents.filter(isDefined).flat()) };
    const later = (await this.sessions.get(head.key))?.value;
    if (later && !later.segments.some((segment) => segment.blob === lost.blob)) return this.read(later);
    throw new MissingEvidence(`The evidence blob ${lost.blob} is missing.`);
  }

  /** As `read`, for a caller that can do without a session whose evidence is gone. */
  async readIfPresent(head: SessionHead): Promise<SessionEvidence | undefined> {
    try {
      return await this.read(head);
    } catch (error) {
      if (error instanceof MissingEvidence) return undefined;
      throw error;
    }
  }

  /** Writes a blob, and returns the segments for the next head. They count once that head is committed. */
  async stage({ head, events }: SessionEvidence, added: readonly EvidenceEvent[]): Promise<readonly Segment[]> {
    if (added.length === 0) return head.segments;
    const last = head.segments.at(-1);
    const refilled = last && last.bytes < SEGMENT_BYTES ? last : undefined;
    const carried = events.filter((event) => event.place.sequence >= events.length - (refilled?.events ?? 0));
    const kept = head.segments.filter((segment) => segment !== refilled);
    return [...kept, await this.write(head.key, [...carried, ...added])];
  }

  /** Stores events as one blob, which counts once a head that names it is committed. */
  async write(sessionKey: string, events: readonly EvidenceEvent[], name: string = randomUUID()): Promise<Segment> {
    const [blob, bytes] = [evidencePrefix(sessionKey) + name, Buffer.from(JSON.stringify(events))];
    await this.blobs.put(blob, bytes);
    return { blob, bytes: bytes.length, events: events.length };
  }

  /** Deletes the blobs of `segments` that are not among `kept`. */
  async discard(segments: readonly Segment[], kept: readonly Segment[]): Promise<void> {
    const live = new Set(kept.map((segment) => segment.blob));
    await Promise.all(segments.filter(({ blob }) => !live.has(blob)).map(({ blob }) => this.blobs.delete(blob)));
  }

  private async load({ blob }: Segment): Promise<EvidenceEvent[] | undefined> {
    const cached = this.cache.get(blob);
    if (cached) return cached;
    const bytes = await this.blobs.get(blob);
    if (!bytes) return undefined;
    const events: EvidenceEvent[] = JSON.parse(new TextDecoder().decode(bytes));
    if (bytes.length >= SEGMENT_BYTES) this.cache.set(blob, events, { size: bytes.length });
    return events;
  }
}
