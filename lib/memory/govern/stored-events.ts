import type { SessionHead } from '../capture/session.js';
import type { Memory } from '../memory.js';
import type { EvidenceEvent } from '../sanitize/evidence.js';

/** None when the evidence is gone, as after a deletion that was cut short. */
export async function storedEvents(memory: Memory, head: SessionHead): Promise<readonly EvidenceEvent[]> {
  return (await memory.evidence.readIfPresent(head))?.events ?? [];
}
