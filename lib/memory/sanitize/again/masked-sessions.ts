import { LRUCache } from 'lru-cache';
import { createPace } from '../../capture/pace.js';
import { evidenceBytes, type SessionHead } from '../../capture/session.js';
import type { Memory } from '../../memory.js';
import type { EvidenceEvent } from '../evidence.js';
import type { SessionEvidence } from '../evidence-store.js';
import type { Sanitizer } from '../sanitizer.js';

const CACHED_BYTES = 16 * 1024 * 1024;

export interface MaskedSession {
  readonly before: SessionEvidence;
  /** The same events under today's rules, in the same order. */
  readonly events: readonly EvidenceEvent[];
  /** The values that those rules newly mask, each with its placeholder. */
  readonly values: ReadonlyMap<string, string>;
}

/** Sessions as today's rules would leave them. Many notes cite one session, so each is masked once. */
export class MaskedSessions {
  private readonly cache = new LRUCache<string, MaskedSession>({ maxSize: CACHED_BYTES });

  constructor(
    private readonly memory: Memory,
    private readonly sanitizer: Sanitizer,
  ) {}

  /** Gives nothing for a session whose evidence is gone. */
  async of(head: SessionHead): Promise<MaskedSession | undefined> {
    const name = `${head.key} ${head.segments.map(({ blob }) => blob).join()}`;
    const masked = this.cache.get(name) ?? (await this.mask(head));
    if (masked) this.cache.set(name, masked, { size: evidenceBytes(head) + 1 });
    return masked;
  }

  private async mask(head: SessionHead): Promise<MaskedSession | undefined> {
    const before = await this.memory.evidence.readIfPresent(head);
    if (!before) return undefined;
    const values = new Map<string, string>();
    const sanitizer = this.sanitizer.again((written, placeholder) => values.set(written, placeholder));
    const events: EvidenceEvent[] = [];
    const pace = createPace();
    for (const event of before.events) {
      events.push(sanitizer.stored(event));
      await pace();
    }
    return { before, events, values };
  }
}
