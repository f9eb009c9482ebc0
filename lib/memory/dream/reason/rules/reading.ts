import { type EvidenceEvent, isType } from '../../../sanitize/evidence.js';
import { gistOf } from '../../likeness.js';
import { goalOf } from '../../miners/session-story.js';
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

/** The miners' episode already holds those. */
export function onlyRepeatsTask(text: string, replay: Replay): boolean {
  const answers = replay.events.filter(isType('outcome')).map(({ expected }) => expected);
  const told = new Set(gistOf(`${goalOf(replay)?.text ?? ''} ${answers.join(' ')} right correct answer result`));
  return gistOf(text).every((term) => told.has(term));
}
