import { DAY } from '../ports/clock.js';
import type { Citation, Note } from './note.js';

/** No one has honest cause to say the same thing in more sessions a day than this. */
const FLOOD_SESSIONS_A_DAY = 30;

export interface Support extends Partial<Pick<Note, 'validFrom' | 'supportedAt'>> {
  readonly evidence?: readonly Citation[];
}

/**
 * Whether a note rests on one voice that says it over and over. Such sessions are not independent, and count as one.
 * The rate is in event time, so a long history that is imported at once is no flood.
 */
export function isFlooded(note: Pick<Note, 'trust' | 'sources'> & Support): boolean {
  const { trust, sources, evidence = [], validFrom, supportedAt } = note;
  if (trust !== 'user' || sources <= FLOOD_SESSIONS_A_DAY || !validFrom || !supportedAt) return false;
  const days = (Date.parse(supportedAt) - Date.parse(validFrom)) / DAY;
  const voices = new Set(evidence.filter(({ stance }) => stance === 'for').map(({ user }) => user));
  return voices.size === 1 && sources > FLOOD_SESSIONS_A_DAY * days;
}
