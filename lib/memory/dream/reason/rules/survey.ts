import { unique } from '../../../collections.js';
import { wordsOf } from '../../../sanitize/sanitizer.js';
import type { Claim, Material } from '../../claim.js';
import { gistOf } from '../../likeness.js';
import { isCommon } from '../../ownership.js';
import type { Replay } from '../../replay.js';
import type { Grounds } from '../grounds.js';
import type { Proposal } from '../proposal.js';

export const MIN_SESSIONS = 2;
export const TOO_FEW = 'Fewer than two sessions show it.';

/** What the model had before it when it read a cluster, and the sessions that code can test its rules on. */
export interface Survey {
  readonly sessions: readonly Replay[];
  readonly grounds: Grounds;
  readonly material: Material;
}

const vocabularies = new WeakMap<Replay, ReadonlySet<string>>();

function vocabularyOf(replay: Replay): ReadonlySet<string> {
  const terms =
    vocabularies.get(replay) ??
    new Set(replay.events.flatMap((event) => gistOf(`${'tool' in event ? event.tool : ''} ${wordsOf(event)}`)));
  vocabularies.set(replay, terms);
  return terms;
}

/**
 * The model has read several users' sessions. A claim may use a word from another user's only if the word is common,
 * or its owner's too. `worded` is all that the model wrote of it.
 */
export function unlessPrivate(claims: readonly Claim[], worded: string, { sessions, material }: Survey): Proposal {
  if (claims.length === 0) return { refused: TOO_FEW };
  const terms = unique(gistOf(worded));
  const shareable = claims.filter(({ user }) => {
    const others = sessions.filter((replay) => replay.user !== undefined && replay.user !== user);
    return terms.every((term) => {
      if (!others.some((replay) => vocabularyOf(replay).has(term))) return true;
      const witnesses = material.all.filter((replay) => vocabularyOf(replay).has(term));
      return isCommon(witnesses, material.minUsers) || witnesses.some((replay) => replay.user === user);
    });
  });
  return shareable.length > 0 ? { claims: shareable } : { refused: "It would show one user's data to another." };
}
