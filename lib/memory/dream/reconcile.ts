import { compareText, unique, uniqueBy } from '../collections.js';
import { canonicalJson } from '../json.js';
import { type Citation, isLive, MAX_INLINE_EVIDENCE, type Note, TRUST_ORDER, type Trust } from '../notes/note.js';
import { standingOf, withTests } from '../notes/standing.js';
import { MAX_TAGS } from '../scope.js';
import { normalized, plural } from '../text.js';
import type { VerifiedClaim } from './claim.js';
import type { ChangeType } from './dream.js';
import { phrasebookFor } from './miners/wording/phrasebook.js';

/** A note's content, without the fields that say who made the version and when. */
export type Draft = Omit<Note, 'version' | 'createdAt' | 'updatedAt' | 'author'>;

export interface Revision {
  readonly type: ChangeType;
  readonly draft: Draft;
}

export function addNote(id: string, space: string, claim: VerifiedClaim, sources: number): Revision {
  const { kind, user, text, trust, trigger, fix, backtest, model, relations, episode, procedure } = claim;
  const times = claim.evidence.map(({ at }) => at).sort();
  const draft: Draft = {
    id,
    space,
    user,
    visibility: user === undefined ? 'space' : 'user',
    kind,
    text: withLesson(text, episode),
    sources,
    ...standingOf({
      trust,
      sources,
      backtest,
      evidence: [...claim.evidence],
      validFrom: times[0],
      supportedAt: times.at(-1),
    }),
    trust,
    tags: claim.tags.slice(0, MAX_TAGS),
    entities: [...(claim.entities ?? [])],
    relations,
    model,
    episode,
    procedure,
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
 * unless the note is `contested`: then the claim's trigger may be the mend. To revive a revoked note is only a
 * proposal.
 */
export function reviseNote(
  note: Note,
  claim: VerifiedClaim,
  newSources: number,
  contested: boolean,
): Revision | undefined {
  if (note.status === 'quarantined' || (note.status === 'revoked' && newSources === 0)) return undefined;
  const proposed = addNote(note.id, note.space, claim, note.sources + newSources).draft;
  const supported = withSupport(note, proposed);
  const hasNews = newSources > 0 || supported.evidence.some((citation) => !note.evidence.includes(citation));
  const worded = { ...supported, ...wordingOf(note, claim, proposed) };
  const draft = { ...worded, ...standingOf(worded) };

  if (!isLive(note)) {
    if (isLive(draft) && mayReturn(note, proposed)) return holdingAgain(draft, proposed.supportedAt);
    return newSources > 0 ? { type: 'support', draft: supported } : undefined;
  }
  // Support never disputes a note, whatever stands against it from sources that could not.
  if (!isLive(draft)) draft.status = note.status;
  const said = (of: Draft): string => canonicalJson([of.text, of.trigger, of.fix, of.relations]);
  const isNewReading = claim.model !== undefined && claim.model !== note.model;
  const reason = hasNews || contested ? 'Revised to fit new evidence.' : isNewReading && 'The model read its evidence.';
  if (reason && said(draft) !== said(note)) return { type: 'revise', draft: { ...draft, reason } };
  return hasNews ? { type: 'support', draft } : undefined;
}

function mayReturn(note: Note, { supportedAt }: Draft): boolean {
  const isLater = supportedAt > (note.validTo ?? '');
  return isLater || note.status === 'revoked' || (note.kind === 'pitfall' && !!note.supersededBy);
}

function holdingAgain(draft: Draft, validFrom: string): Revision {
  const again = { validFrom, validTo: undefined, supersededBy: undefined, merged: undefined };
  return { type: 'revise', draft: { ...draft, ...again, reason: 'It holds again.' } };
}

/** A person's statement keeps its first wording. What is drawn from calls improves as they add up. */
function wordingOf(note: Note, claim: VerifiedClaim, proposed: Draft): Partial<Draft> {
  if (note.trust === 'reviewer') return {};
  if (note.kind === 'episode') {
    // The miners tell what happened over all tries, and the model adds only what it means.
    const [told = ''] = claim.model ? note.text.split(phrasebookFor(note.text).lessonLead) : [claim.text];
    const episode = claim.episode ?? note.episode;
    return { text: withLesson(told, episode), episode, model: claim.model ?? note.model };
  }
  if (claim.trust === 'user' || claim.supports) return { relations: note.relations ?? proposed.relations };
  const { text, trigger, fix, entities, backtest, relations, procedure, model } = proposed;
  return note.model && !model ? {} : { text, trigger, fix, entities, backtest, relations, procedure, model };
}

function withLesson(text: string, episode: Note['episode']): string {
  const lesson = episode?.lesson ?? '';
  return normalized(text).includes(normalized(lesson)) ? text : text + phrasebookFor(text).lessonLead + lesson;
}

export function isAsTrusted(source: Trust, as: Trust): boolean {
  return TRUST_ORDER.indexOf(source) >= TRUST_ORDER.indexOf(as);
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
  return {
    type: 'retire',
    draft: { ...withTests(note, 0, 1), status: 'expired', validTo: success.at, evidence, reason },
  };
}

export function withSupport(note: Note, proposed: Draft): Draft {
  const added = proposed.sources - note.sources;
  return {
    ...note,
    sources: proposed.sources,
    trust: isAsTrusted(note.trust, proposed.trust) ? note.trust : proposed.trust,
    tags: unique([...note.tags, ...proposed.tags]).slice(0, MAX_TAGS),
    evidence: latestEvidence([...note.evidence, ...proposed.evidence]),
    validFrom: compareText(proposed.validFrom, note.validFrom) < 0 ? proposed.validFrom : note.validFrom,
    supportedAt: compareText(proposed.supportedAt, note.supportedAt) > 0 ? proposed.supportedAt : note.supportedAt,
    reason: added > 0 ? `Supported by ${plural(added, 'more session')}.` : 'Supported again.',
  };
}

export function latestEvidence(citations: readonly Citation[]): Citation[] {
  return uniqueBy(citations, ({ user, session, event }) => JSON.stringify([user, session, event]))
    .sort((a, b) => compareText(a.at, b.at))
    .slice(-MAX_INLINE_EVIDENCE);
}
