import type { SessionHead } from '../capture/session.js';
import type { Memory } from '../memory.js';
import type { EvidenceEvent } from '../sanitize/evidence.js';
import { MissingEvidence } from '../sanitize/evidence-store.js';

/** None when the evidence is gone, as after a deletion that was cut short. */
export async function storedEvents(memory: Memory, head: SessionHead): Promise<readonly EvidenceEvent[]> {
  try {
    return (await memory.evidence.read(head)).events;
  } catch (error) {
    if (error instanceof MissingEvidence) return [];
    throw error;
  }
}
