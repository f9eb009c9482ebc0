import { SessionStore } from './capture/session-store.js';
import { DreamStore } from './dream/dream-store.js';
import { SpaceStore } from './govern/space-store.js';
import { DigestStore } from './inject/digest-store.js';
import { ScratchpadStore } from './inject/scratchpad-store.js';
import { UseStore } from './inject/use-store.js';
import { NoteStore } from './notes/note-store.js';
import { PitfallStore } from './notes/pitfall-store.js';
import type { Ports } from './ports/index.js';
import { EvidenceStore } from './sanitize/evidence-store.js';

/** The ports, and the repositories written over them. Every use case takes this as its first argument. */
export interface Memory extends Ports {
  readonly spaces: SpaceStore;
  readonly sessions: SessionStore;
  readonly evidence: EvidenceStore;
  readonly notes: NoteStore;
  readonly pitfalls: PitfallStore;
  readonly dreams: DreamStore;
  readonly uses: UseStore;
  readonly scratchpads: ScratchpadStore;
  readonly digests: DigestStore;
}

export function createMemory(ports: Ports): Memory {
  const sessions = new SessionStore(ports.table);
  const notes = new NoteStore(ports.table);
  return {
    ...ports,
    spaces: new SpaceStore(ports.table),
    sessions,
    evidence: new EvidenceStore(ports.blobs, sessions),
    notes,
    pitfalls: new PitfallStore(ports.table),
    dreams: new DreamStore(ports.table),
    uses: new UseStore(ports.table),
    scratchpads: new ScratchpadStore(ports.table),
    digests: new DigestStore(ports.table, notes),
  };
}
