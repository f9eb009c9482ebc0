import { compareText, unique, uniqueBy } from '../collections.js';
import { canonicalJson } from '../json.js';
import { type Citation, isLive, MAX_INLINE_EVIDENCE, type Note, TRUST_ORDER } from '../notes/note.js';
import { plural } from '../text.js';
import type { VerifiedClaim } from './claim.js';
import type { ChangeType } from './dream.js';

const MAX_TAGS = 32;

/** A note's content, without the fields that say who made the version and when. */
export type Draft = Omit<Note, 'version' | 'createdAt' | 'updatedAt' | 'author'>;

export interface Revision {
  readonly type: ChangeType;
  readonly draft: Draft;
}

export function addNote(id: string, space: string, claim: VerifiedClaim, sources: number): Revision {
  const { kind, user, text, trust, trigger, fix, backtest } = claim;
  const times = claim.evidence.map(({ at }) => at).sort();
  const draft: Draft = {
    id,
    space,
    user,
    visibility: user === undefined ? 'space' : 'user',
    kind,
    text,
    ...standing(sources, backtest),
    trust,
    tags: claim.tags.slice(0, MAX_TAGS),
    entities: [...(claim.entities ?? [])],
    evidence: latestEvidence(claim.evidence),
    trigger,
    fix,
    action: trigger && 'advise',
    backtest,
    validFrom: times[0] ?? '',
    supportedAt: times.at(-1) ?? '',
    reason: `Learned from ${plural(sources, 'session')}.`,
  };
  return { type: 'add', draft };
}

/**
 * What a claim changes in the note that already stands for it. With no new evidence it changes nothing,
 * unless the note is `contested`: then the claim's trigger may be the mend.
 */
export function reviseNote(
  note: Note,
  claim: VerifiedClaim,
  newSources: number,
  contested: boolean,
): Revision | undefined {
  if (note.status === 'revoked' || note.status === 'quarantined') return undefined;
  const proposed = addNote(note.id, note.space, claim, note.sources + newSources).draft;
  const supported = withSupport(note, proposed);
  const hasNews = newSources > 0 || supported.evidence.some((citation) => !note.evidence.includes(citation));
  const byDream = note.trust !== 'reviewer';
  const { text, trigger, fix, entities, backtest, status, confidence } = proposed;
  // A person's statement keeps its first wording. What is drawn from calls improves as they add up.
  const content = byDream && claim.trust !== 'user' ? { text, trigger, fix, entities, backtest } : {};
  const judged = byDream ? { status, confidence } : { status: 'verified' as const };

  if (!isLive(note)) {
    const holdsAgain = proposed.supportedAt > (note.validTo ?? '') || (note.kind === 'pitfall' && !!note.supersededBy);
    if (!holdsAgain) return newSources > 0 ? { type: 'support', draft: supported } : undefined;
    const again = { validFrom: proposed.supportedAt, validTo: undefined, supersededBy: undefined, merged: undefined };
    return { type: 'revise', draft: { ...supported, ...content, ...judged, ...again, reason: 'It holds again.' } };
  }
  const draft = { ...supported, ...content, ...judged };
  const said = (of: Draft): string => canonicalJson([of.text, of.trigger, of.fix]);
  if (said(draft) !== said(note) && (hasNews || contested)) {
    return { type: 'revise', draft: { ...draft, reason: 'Revised to fit new evidence.' } };
  }
  return hasNews ? { type: 'support', draft } : undefined;
}

/** Of two answers to one question, the more trusted source wins, and then the later. */
export function prevails(challenger: Draft, holder: Draft): boolean {
  const trust = TRUST_ORDER.indexOf(challenger.trust) - TRUST_ORDER.indexOf(holder.trust);
  return trust > 0 || (trust === 0 && challenger.supportedAt >= holder.supportedAt);
}

export function supersedeNote(loser: Draft, winner: Draft, type: 'supersede' | 'merge'): Revision {
  const validTo = winner.validFrom > loser.supportedAt ? winner.validFrom : winner.supportedAt;
  const reason = `${type === 'merge' ? 'Merged into' : 'Replaced by'} ${winner.id}.`;
  return {
    type,
    draft: {
      ...loser,
      status: 'superseded',
      supersededBy: winner.id,
      merged: type === 'merge' || undefined,
      validTo,
      reason,
    },
  };
}

export function retireNote(note: Note, success: Citation): Revision {
  const evidence = latestEvidence([...note.evidence, success]);
  const reason = 'A later call that met its trigger succeeded.';
  return { type: 'retire', draft: { ...note, status: 'expired', validTo: success.at, evidence, reason } };
}

function withSupport(note: Note, proposed: Draft): Draft {
  const added = proposed.sources - note.sources;
  return {
    ...note,
    sources: proposed.sources,
    tags: unique([...note.tags, ...proposed.tags]).slice(0, MAX_TAGS),
    evidence: latestEvidence([...note.evidence, ...proposed.evidence]),
    validFrom: compareText(proposed.validFrom, note.validFrom) < 0 ? proposed.validFrom : note.validFrom,
    supportedAt: compareText(proposed.supportedAt, note.supportedAt) > 0 ? proposed.supportedAt : note.supportedAt,
    reason: added > 0 ? `Supported by ${plural(added, 'more session')}.` : 'Supported again.',
  };
}

/** A second session that says the same, independently, verifies a note. */
function standing(sources: number, backtest: Note['backtest']): Pick<Note, 'sources' | 'status' | 'confidence'> {
  const precision = backtest ? backtest.failed / (backtest.failed + backtest.succeeded) : 1;
  const confidence = Math.floor(100 * precision * (1 - 0.5 / sources)) / 100;
  return { sources, status: sources > 1 ? 'verified' : 'hypothesis', confidence };
}

function latestEvidence(citations: readonly Citation[]): Citation[] {
  return uniqueBy(citations, ({ user, session, event }) => JSON.stringify([user, session, event]))
    .sort((a, b) => compareText(a.at, b.at))
    .slice(-MAX_INLINE_EVIDENCE);
}
