import { z } from 'zod';
import { groupBy, isDefined, maxBy, unique } from '../../../collections.js';
import { TRUST_ORDER } from '../../../notes/note.js';
import { normalized, oneLine } from '../../../text.js';
import type { Claim } from '../../claim.js';
import { sharedTerms } from '../../likeness.js';
import { citeVerdict, verdictOf } from '../../miners/session-story.js';
import { holdingsOf } from '../../ownership.js';
import { REFUSALS } from '../../refusals.js';
import { listOf, sentence } from '../fields.js';
import type { Proposal } from '../proposal.js';
import { locate, type Quoted } from '../quotes.js';
import { faultOfSource } from './source.js';
import { MIN_SESSIONS, type Survey, unlessPrivate } from './survey.js';

export const lessonSchema = z.object({
  quotes: listOf(sentence, 3),
  kind: z.enum(['fact', 'preference', 'pitfall']),
  text: sentence,
});

type Lesson = z.infer<typeof lessonSchema>;
type Witness = Quoted & { readonly user: string | undefined };

/** A definition, a preference or a silent mistake that several sessions show. */
export function judgeLesson(lesson: Lesson, survey: Survey): Proposal {
  const { kind } = lesson;
  const text = oneLine(lesson.text);
  const sightings = lesson.quotes.map((quote) =>
    survey.sessions.map((replay) => locate(replay, quote)).filter(isDefined),
  );
  if (sightings.length === 0 || sightings.some((found) => found.length === 0)) return { refused: REFUSALS.notQuoted };
  const found = sightings.flat();
  const faults = found.map((quoted) =>
    kind === 'pitfall' ? faultOfMistake(text, quoted, found) : faultOfSource(kind, text, quoted),
  );
  const refused = survey.grounds.faultOf(text) ?? (faults.every(isDefined) ? faults[0] : undefined);
  if (refused) return { refused };

  const witnesses = found.filter((_, n) => !faults[n]).map((quoted) => ({ ...quoted, user: quoted.replay.user }));
  // Only results and outcomes make a note the space's. What users say stays with each of them.
  const shown = witnesses.filter(({ trust }) => kind === 'pitfall' || trust !== 'user');
  const common = holdingsOf(shown, survey.material.minUsers).find(
    ({ user, items }) => user === undefined && isEnough(items),
  );
  const holdings: [string | undefined, readonly Witness[]][] = common
    ? [[undefined, common.items]]
    : [...groupBy(witnesses, ({ user }) => user)];
  const claims = holdings
    .filter(([, items]) => isEnough(items))
    .map(([user, items]) => claimOf(kind, text, user, items));
  return unlessPrivate(claims, text, survey);
}

function isEnough(witnesses: readonly Witness[]): boolean {
  return unique(witnesses.map(({ replay }) => replay)).length >= MIN_SESSIONS;
}

/** A mistake must stand in sessions that failed, and in none that succeeded. */
function faultOfMistake(
  text: string,
  { replay, citation, sentence: said }: Quoted,
  found: readonly Quoted[],
): string | undefined {
  const isAlsoInASuccess = found.some(
    (other) => verdictOf(other.replay)?.success && normalized(other.citation.quote) === normalized(citation.quote),
  );
  if (verdictOf(replay)?.success !== false || isAlsoInASuccess)
    return 'Its quotes do not set failed sessions apart from successful ones.';
  return sharedTerms(text, said).length > 0 ? undefined : REFUSALS.notSaid;
}

function claimOf(kind: Lesson['kind'], text: string, user: string | undefined, witnesses: readonly Witness[]): Claim {
  const endings = kind === 'pitfall' ? witnesses.flatMap(({ replay }) => citeVerdict(replay)) : [];
  const trust =
    kind === 'pitfall'
      ? 'outcome'
      : (maxBy(witnesses, (witness) => TRUST_ORDER.indexOf(witness.trust))?.trust ?? 'tool');
  return {
    kind,
    keys: [` ${normalized(text)}`],
    user,
    text,
    trust,
    evidence: [...witnesses.map(({ citation }) => citation), ...endings],
  };
}
