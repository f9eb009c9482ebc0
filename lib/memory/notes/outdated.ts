import { sessionPartition } from '../capture/session-store.js';
import { uniqueBy } from '../collections.js';
import type { Key, Write } from '../ports/table.js';
import { hashKey, sessionKey } from '../scope.js';
import type { Note } from './note.js';

export type OutdatedMark = {
  /** The id of the note that was withdrawn. */
  readonly note: string;
};

/** This row exists while what was said in the event no longer holds, so that its passage is not given as current. */
export function outdatedKey(session: string, event: string): Key {
  return { partition: sessionPartition(session), sort: `outdated#${hashKey(event)}` };
}

/** Marks the words behind a fact or a preference when it is withdrawn, and clears the marks when it returns. */
export function outdatedWrites(tenant: string, before: Note | undefined, after: Note): Write[] {
  const withdrawn = isWithdrawn(after);
  if (!withdrawn && !(before && isWithdrawn(before))) return [];
  const keys = after.evidence
    .filter(({ stance }) => stance === 'for')
    .map(({ user, session, event }) => outdatedKey(sessionKey({ tenant, space: after.space, user, session }), event));
  return uniqueBy(keys, (key) => key.partition + key.sort).map((key) =>
    withdrawn ? { put: key, value: { note: after.id } satisfies OutdatedMark } : { delete: key },
  );
}

/** A note that merely fell out of use has expired too, but with nothing said against it at that moment. */
function isWithdrawn({ kind, status, merged, evidence, validTo }: Note): boolean {
  if (kind !== 'fact' && kind !== 'preference') return false;
  if (status === 'expired') return evidence.some(({ stance, at }) => stance === 'against' && at === validTo);
  return (status === 'superseded' && !merged) || status === 'revoked' || status === 'disputed';
}
