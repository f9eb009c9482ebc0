import type { Claim, Material } from '../../claim.js';
import { gistOf } from '../../likeness.js';
import { REFUSALS } from '../../refusals.js';
import type { Replay } from '../../replay.js';
import type { Grounds } from '../grounds.js';
import { termsIn, type Vocabulary } from '../privacy.js';
import type { Proposal } from '../proposal.js';

export const MIN_SESSIONS = 2;

/** What the model had before it when it read a cluster, and the sessions that code can test its rules on. */
export interface Survey {
  readonly sessions: readonly Replay[];
  readonly grounds: Grounds;
  readonly material: Material;
  /** Of the material. It is built on first use, which one user's sessions never need. */
  vocabulary(): Vocabulary;
}

/** A claim may use a word from another user's session only if the word is common, or its owner's too. `worded` is all that the model wrote. */
export function unlessPrivate(claims: readonly Claim[], worded: string, { sessions, vocabulary }: Survey): Proposal {
  if (claims.length === 0) return { refused: REFUSALS.tooFew };
  const shareable = claims.filter(({ user }) => {
    const others = sessions.filter((replay) => replay.user !== undefined && replay.user !== user).map(termsIn);
    return gistOf(worded).every((term) => !others.some((terms) => terms.has(term)) || vocabulary().mayShow(term, user));
  });
  return shareable.length > 0 ? { claims: shareable } : { refused: REFUSALS.private };
}
