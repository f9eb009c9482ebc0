import { unique, uniqueBy } from '../../../collections.js';
import type { Citation } from '../../../notes/note.js';
import type { Trigger } from '../../../notes/trigger.js';
import { shorten } from '../../../text.js';
import type { Claim } from '../../claim.js';
import { type Holding, showable } from '../../ownership.js';
import { type Culprit, phrasebookFor } from '../wording/phrasebook.js';
import type { Failure } from './failure.js';
import { likeness, recoveryOf } from './recovery.js';
import type { Remedy } from './remedy.js';

const MAX_ERROR = 110;
/** A retry less like the failed call than this may be asking something else, so it is not quoted. */
const MENDED_LIKENESS = 0.6;

export interface Finding {
  readonly holding: Holding<Failure>;
  readonly keys: Claim['keys'];
  readonly absorbs?: Claim['absorbs'];
  readonly trigger: Trigger;
  readonly culprit: Culprit;
  readonly error: string;
  readonly remedy: Remedy;
  readonly entities?: readonly string[];
  readonly since?: string;
}

export function pitfallClaim({
  holding,
  keys,
  absorbs,
  trigger,
  culprit,
  error,
  remedy,
  entities = [],
  since,
}: Finding): Claim {
  const phrasebook = phrasebookFor(error);
  const fix = phrasebook.remedy(remedy);
  return {
    kind: 'pitfall',
    keys,
    absorbs,
    user: holding.user,
    text: phrasebook.pitfall(trigger.tool, culprit, shorten(error, MAX_ERROR).replace(/[.。]$|: …$/, ''), fix),
    fix: phrasebook.sentence(fix),
    trust: 'tool',
    evidence: uniqueBy(holding.items.toReversed(), ({ call }) => call.replay).flatMap(citations),
    entities: unique([trigger.tool, ...entities]),
    trigger,
    since,
  };
}

/** A message that most of the failures had, or else their template. */
export function typicalError(holding: Holding<Failure>): string {
  const [commonest] = showable(holding, holding.items, ({ message }) => [message]);
  return commonest && commonest.witnesses.length > holding.items.length / 2
    ? commonest.value
    : plainest(holding).template;
}

/** The failure whose message has the fewest constant words, all of which the others have too. */
export function plainest({ items }: Holding<Failure>): Failure {
  return items.reduce((best, failure) => (failure.family.length < best.family.length ? failure : best));
}

function citations({ call, message }: Failure): Citation[] {
  const retry = recoveryOf(call)?.retry;
  const mends = retry && likeness(call, retry) >= MENDED_LIKENESS;
  // The retry is dated as the failure that it mends: a note's latest support is its latest failure.
  return [call.replay.cite(call.result, message), ...(mends ? [{ ...retry.citeInput(), at: call.at }] : [])];
}
