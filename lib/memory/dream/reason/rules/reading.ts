import type { EvidenceEvent } from '../../../sanitize/evidence.js';
import type { Replay } from '../../replay.js';
import type { Grounds } from '../grounds.js';
import type { StandingNotes } from '../standing-notes.js';

/** What the model had before it when it read one part of a session. */
export interface Reading {
  readonly replay: Replay;
  readonly events: readonly EvidenceEvent[];
  readonly grounds: Grounds;
  readonly standing: StandingNotes;
  readonly minUsers: number;
}

export const UNKNOWN_NOTE = 'It names a note that the model was not shown.';
export const OWN_WORDS = "It rests on nothing but the assistant's own words.";
