import { chunks, uniqueBy } from '../collections.js';
import type { Memory } from '../memory.js';
import { type Citation, isLive, type Note, type Trust } from '../notes/note.js';
import { notePartition } from '../notes/note-store.js';
import { sessionLink } from '../notes/sources.js';
import { standingOf, withTests } from '../notes/standing.js';
import type { Key } from '../ports/table.js';
import { sessionKey } from '../scope.js';
import { retryOnConflict } from '../storage/retry.js';
import { plural } from '../text.js';
import type { Journal } from './journal.js';
import { isCommon } from './ownership.js';
import { isAsTrusted, latestEvidence, type Revision } from './reconcile.js';

/** Two rows a test, beside a note's own writes, fit one transaction. */
const TESTS_A_COMMIT = 20;

/** Something that happened, and that speaks for a note or against it. */
export interface Test {
  readonly citation: Citation;
  readonly trust: Trust;
}

/** Enters tests in a note's record, which may verify or dispute it. A session counts once for each side. */
export async function recordTests(memory: Memory, journal: Journal, id: string, tests: readonly Test[]): Promise<void> {
  const { tenant, space } = journal.ref;
  const { minUsers } = await memory.spaces.policy(journal.ref);
  const sessionOf = ({ citation: { user, session } }: Test): string => sessionKey({ tenant, space, user, session });
  const keyOf = (test: Test): Key => ({
    partition: notePartition(tenant, id),
    sort: `test#${sessionOf(test)}#${test.citation.stance}`,
  });
  const distinct = uniqueBy(tests, (test) => keyOf(test).sort);
  for (const some of chunks(distinct, TESTS_A_COMMIT)) {
    await retryOnConflict(async () => {
      const [before, counted] = await Promise.all([memory.notes.get(tenant, id), memory.table.get(some.map(keyOf))]);
      const fresh = some.filter((_, n) => !counted[n]);
      if (!before || fresh.length === 0 || !(isLive(before.value) || before.value.status === 'disputed')) return;
      const marks = fresh.flatMap((test) => [{ put: keyOf(test), value: true }, sessionLink(sessionOf(test), id)]);
      const doubt = before.value.trust === 'reviewer' ? doubtOf(before.value, fresh) : undefined;
      if (doubt) await journal.commitChanges([{ ...doubt, before }]);
      await journal.commitChanges([{ ...judge(before.value, fresh, minUsers), before }], marks);
    });
  }
}

/** No test disputes a reviewer's note. One that a user denies, or that has failed more often than not, goes to review. */
function doubtOf(note: Note, tests: readonly Test[]): Revision | undefined {
  const against = tests.filter(
    ({ citation }) => citation.stance === 'against' && (note.sources === 0 || citation.at >= note.supportedAt),
  );
  const [first] = against;
  const tested = withTests(note, 0, against.length);
  const hasFailed = standingOf({ ...tested, trust: 'user', sources: note.sources || 1 }).status === 'disputed';
  if (!first || !(hasFailed || against.some(({ trust }) => trust === 'user'))) return undefined;
  const evidence = latestEvidence([...note.evidence, ...against.map(({ citation }) => citation)]);
  const reason = `Contradicted in ${plural(against.length, 'session')}.`;
  return { type: 'dispute', draft: { ...note, status: 'disputed', evidence, validTo: first.citation.at, reason } };
}

function judge(note: Note, tests: readonly Test[], minUsers: number): Revision {
  const against = tests.filter(({ citation }) => citation.stance === 'against');
  const borneOut = tests.length - against.length;
  const evidence = latestEvidence([...note.evidence, ...tests.map(({ citation }) => citation)]);
  const tested = { ...withTests(note, borneOut, against.length), evidence };
  const { status, confidence } = standingOf(tested);
  const reason = [
    borneOut > 0 && `Borne out in ${plural(borneOut, 'session')}.`,
    against.length > 0 && `Contradicted in ${plural(against.length, 'session')}.`,
  ]
    .filter(Boolean)
    .join(' ');

  const witnesses = evidence.filter(({ stance }) => stance === 'against').map(({ user }) => ({ user }));
  // One user cannot take a note from the rest, and nothing is undone by an earlier or a less trusted source.
  const weighty = (note.user !== undefined || isCommon(witnesses, minUsers) ? against : []).filter(
    ({ citation, trust }) => isAsTrusted(trust, note.trust) && (note.sources === 0 || citation.at >= note.supportedAt),
  );
  const denial = weighty.find(({ trust }) => trust === 'user') ?? (status === 'disputed' ? weighty[0] : undefined);
  if (denial) {
    const validTo = note.validTo ?? denial.citation.at;
    return { type: 'dispute', draft: { ...tested, status: 'disputed', confidence, validTo, reason } };
  }
  const staysDisputed = note.status === 'disputed' && (status === 'disputed' || borneOut === 0);
  const standing = staysDisputed
    ? {}
    : { status: status === 'disputed' ? ('hypothesis' as const) : status, validTo: undefined };
  return { type: against.length > 0 ? 'revise' : 'support', draft: { ...tested, ...standing, confidence, reason } };
}
