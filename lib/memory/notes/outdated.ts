import { sessionPartition } from '../capture/session-store.js';
import { uniqueBy } from '../collections.js';
import type { Key, Write } from '../ports/table.js';
import { hashKey, sessionKey } from '../scope.js';
import { nameOfKey } from '../storage/rows.js';
import type { Citation, Note } from './note.js';
import { isFactOrPreference } from './note.js';

export type OutdatedMark = {
  /** The id of the note that was withdrawn. */
  readonly note: string;
};

/** This row exists while what was said in the event no longer holds, so that its passage is not given as current. */
export function outdatedKey(session: string, event: string): Key {
  return { partition: sessionPartition(session), sort: `outdated#${hashKey(event)}` };
}

/**
 * Marks the words behind a fact or a preference when it is withdrawn, or when a reviewer corrects them,
 * and clears the marks when they hold again.
 */
export function outdatedWrites(tenant: string, before: Note | undefined, after: Note): Write[] {
  const [was, is] = [before ? outdatedQuotes(before) : [], outdatedQuotes(after)];
  const isAmong = (quotes: readonly Citation[], { user, session, event }: Citation): boolean =>
    quotes.some((other) => other.user === user && other.session === session && other.event === event);
  const marked = isWithdrawn(after) ? is : is.filter((quote) => !isAmong(was, quote));
  const cleared = after.evidence.filter((quote) => isAmong(was, quote) && !isAmong(is, quote));
  return [
    ...markWrites(tenant, after, marked),
    ...keysOf(tenant, after.space, cleared).map((key) => ({ delete: key })),
  ];
}

export function markWrites(tenant: string, note: Pick<Note, 'id' | 'space'>, quotes: readonly Citation[]): Write[] {
  return keysOf(tenant, note.space, quotes).map((put) => ({ put, value: { note: note.id } satisfies OutdatedMark }));
}

function keysOf(tenant: string, space: string, quotes: readonly Citation[]): Key[] {
  const keys = quotes.map(({ user, session, event }) =>
    outdatedKey(sessionKey({ tenant, space, user, session }), event),
  );
  return uniqueBy(keys, nameOfKey);
}

function outdatedQuotes(note: Note): Citation[] {
  if (note.status === 'quarantined') return [];
  const withdrawn = isWithdrawn(note);
  return note.evidence.filter(({ stance, corrected }) => corrected || (withdrawn && stance === 'for'));
}

/** A note that merely fell out of use has expired too, but with nothing said against it at that moment. */
function isWithdrawn({ kind, status, merged, evidence, validTo }: Note): boolean {
  if (!isFactOrPreference({ kind })) return false;
  if (status === 'expired') return evidence.some(({ stance, at }) => stance === 'against' && at === validTo);
  return (status === 'superseded' && !merged) || status === 'revoked' || status === 'disputed';
}
