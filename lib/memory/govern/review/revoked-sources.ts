import pMap from 'p-map';
import { groupBy, unique } from '../../collections.js';
import { gistOf, mayBeTheSame, sharedTerms } from '../../dream/likeness.js';
import type { Draft } from '../../dream/reconcile.js';
import { canonicalJson } from '../../json.js';
import type { Memory } from '../../memory.js';
import { isSource } from '../../notes/correction.js';
import type { Citation } from '../../notes/note.js';
import { notesCiting } from '../../notes/sources.js';
import { type SpaceRef, sessionKey } from '../../scope.js';

const NOTES_A_SESSION = 200;
const READS_AT_ONCE = 16;
const MIN_SHARED = 0.6;

type Said = Pick<Draft, 'kind' | 'text' | 'trigger'> & { readonly evidence: readonly Citation[] };

/**
 * How many of the sessions behind a claim have already given a note that says the same, and that is now revoked.
 * It goes by the sessions, so another id, wording or audience makes no difference.
 */
export async function spentEvidence(memory: Memory, ref: SpaceRef, claim: Said): Promise<'none' | 'some' | 'all'> {
  const sessions = [...groupBy(claim.evidence, ({ user, session }) => sessionKey({ ...ref, user, session }))];
  const cited = await pMap(sessions, ([key]) => notesCiting(memory.table, key, NOTES_A_SESSION), {
    concurrency: READS_AT_ONCE,
  });
  const notes = await memory.notes.getMany(ref.tenant, unique(cited.flat()));
  const revoked = notes.filter(({ status }) => status === 'revoked');
  const spent = sessions.filter(([, quotes], n) =>
    revoked.some((note) => cited[n]?.includes(note.id) && repeats(claim, quotes, note)),
  );
  if (spent.length === 0) return 'none';
  return spent.length === sessions.length ? 'all' : 'some';
}

/** Whether two statements say the same, and neither says much more. */
export function areAlike(a: string, b: string): boolean {
  const longer = Math.max(...[a, b].map((text) => new Set(gistOf(text)).size));
  return sharedTerms(a, b).length > MIN_SHARED * longer && mayBeTheSame(a, b);
}

function repeats(claim: Said, quotes: readonly Citation[], note: Draft): boolean {
  // An episode quotes much of its session, and claims only that it happened.
  if (claim.kind === 'episode' || note.kind === 'episode') return claim.kind === note.kind;
  const isSame =
    claim.trigger && note.trigger
      ? canonicalJson(claim.trigger) === canonicalJson(note.trigger)
      : areAlike(claim.text, note.text);
  // One event can hold several statements, so a longer or a shorter quote is not enough alone.
  const isOnIt = sharedTerms(claim.text, note.text).length > 0;
  const isQuoted = ({ user, session, event, quote }: Citation): boolean =>
    note.evidence
      .filter((old) => isSource(old) && old.user === user && old.session === session && old.event === event)
      .some((old) => old.quote === quote || (isOnIt && (old.quote.includes(quote) || quote.includes(old.quote))));
  return isSame || quotes.every(isQuoted);
}
