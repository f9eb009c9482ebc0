import { isLive, type Note, type NoteStatus } from '../../notes/note.js';
import { DAY } from '../../ports/clock.js';
import { isGuarded } from '../review/review.js';
import type { ForgetPolicy } from './policy.js';

/** A revoked note is what keeps its evidence from bringing it back, and a quarantined one waits for a person. */
const DELETED_STATUSES: readonly NoteStatus[] = ['expired', 'superseded', 'disputed'];

/** What becomes of a note if nothing supports or uses it. Epoch milliseconds, and infinite for never. */
export interface Deadlines {
  readonly demote: number;
  readonly archive: number;
  readonly delete: number;
}

/** Deadlines fall at midnight UTC, so that a quiet space dreams at most once a day. */
export function daysAfter(since: number, days: number | null): number {
  return days === null ? Infinity : Math.ceil(since / DAY + days) * DAY;
}

export function lifetimeDays(note: Note, policy: ForgetPolicy): number | null {
  if (note.pinned) return null;
  if (note.trust === 'reviewer') return policy.reviewedDays;
  const days = policy[`${note.kind}Days`];
  return days !== null && note.status === 'hypothesis' ? Math.min(days, policy.hypothesisDays ?? days) : days;
}

/** @param since When a live note was last supported or used, or when any other went out of use. */
export function deadlinesOf(note: Note, since: number, policy: ForgetPolicy): Deadlines {
  const live = isLive(note);
  return {
    demote: live && !isGuarded(note) && !note.trigger ? daysAfter(since, policy.demoteDays) : Infinity,
    archive: live ? daysAfter(since, lifetimeDays(note, policy)) : Infinity,
    delete: DELETED_STATUSES.includes(note.status) && !note.pinned ? daysAfter(since, policy.archiveDays) : Infinity,
  };
}

/** An expired note either fell out of use, or was ended by this quote. */
export function refutationOf({ status, evidence, validTo }: Note): Note['evidence'][number] | undefined {
  return status === 'expired' ? evidence.find(({ stance, at }) => stance === 'against' && at === validTo) : undefined;
}

/** It fell out of use with nothing said against it. */
export function isArchived(note: Note): boolean {
  return note.status === 'expired' && !refutationOf(note);
}
