import { compareText, unique } from '../../collections.js';
import { doubtBetween } from '../../govern/review/conflict.js';
import { isGuarded } from '../../govern/review/review.js';
import type { Memory } from '../../memory.js';
import { isLive, type Note } from '../../notes/note.js';
import { sourcesOf, uncountedSources } from '../../notes/sources.js';
import { standingOf, withTests } from '../../notes/standing.js';
import type { Row } from '../../ports/table.js';
import { retryOnConflict } from '../../storage/retry.js';
import type { Journal } from '../journal.js';
import { isAsTrusted, prevails, supersedeNote, withSupport } from '../reconcile.js';
import { heirOf } from '../rivalry.js';
import type { NoteChange } from '../versions.js';

/** Makes one note of two that say the same, with the evidence, sources and record of both. */
export function mergeNotes(memory: Memory, journal: Journal, a: string, b: string): Promise<void> {
  return withLivePair(memory, journal, a, b, async (pair) => {
    const { tenant } = journal.ref;
    const [kept, gone] = pair.sort(({ value: x }, { value: y }) => byClaimToStay(x, y));
    if (isGuarded(gone.value)) return;
    const { id, version } = kept.value;
    const sources = await uncountedSources(
      memory.table,
      { tenant, id, version },
      await sourcesOf(memory.table, { tenant, ...gone.value }),
    );
    // A written note's times are those of the wall clock, which say nothing of when it held.
    const times =
      gone.value.sources === 0 ? { validFrom: kept.value.validFrom, supportedAt: kept.value.supportedAt } : {};
    const supported = withSupport(kept.value, {
      ...gone.value,
      ...times,
      sources: kept.value.sources + sources.length,
    });
    const { borneOut = 0, contradicted = 0 } = gone.value.record ?? {};
    const joined = withTests(supported, borneOut, contradicted);
    const standing = standingOf(joined);
    const draft = {
      ...joined,
      ...(isLive(standing) && standing),
      entities: unique([...kept.value.entities, ...gone.value.entities]),
      relations: kept.value.relations ?? gone.value.relations,
      reason: `Took in ${gone.value.id}, which says the same.`,
    };
    await journal.commitChanges([
      { type: 'support', draft, before: kept, sources },
      { ...supersedeNote(gone.value, draft, 'merge'), before: gone },
    ]);
  });
}

/** Of two notes that cannot both hold, the more trusted stands, and then the later. In doubt, a person may reverse that. */
export function settleConflict(memory: Memory, journal: Journal, a: string, b: string): Promise<void> {
  return withLivePair(memory, journal, a, b, async ([first, second]) => {
    const lead = Number(isGuarded(first.value)) - Number(isGuarded(second.value));
    const firstWins = lead === 0 ? prevails(first.value, second.value) : lead > 0;
    const [winner, loser] = firstWins ? [first, second] : [second, first];
    const beaten = supersedeNote(loser.value, winner.value, 'supersede');
    if (!(await journal.propose({ changes: [{ ...beaten, before: loser, rival: winner.value }] }))) return;

    const reason = doubtBetween(loser.value, winner.value);
    const before = reason ? await memory.notes.get(journal.ref.tenant, loser.value.id) : undefined;
    if (!reason || !before) return;
    const changes: NoteChange[] = [
      { type: 'revise', draft: { ...loser.value, reason: 'It holds after all.' }, before },
      { ...supersedeNote(winner.value, loser.value, 'supersede'), before: winner },
    ];
    await retryOnConflict(() => journal.propose({ changes, cause: { kind: 'conflict', reason } }));
  });
}

/** Asks a person whether a guarded note still holds, beside a claim that seems to speak against it. Both stand meanwhile. */
export function challenge(memory: Memory, journal: Journal, claim: string, guarded: string): Promise<void> {
  return withLivePair(memory, journal, claim, guarded, async ([{ value: rival }, before]) => {
    if (!isGuarded(before.value) || !doubtBetween(rival, before.value)) return;
    const replaced = supersedeNote(before.value, rival, 'supersede');
    // One user's note is no successor to the space's.
    const doubted = { ...before.value, status: 'disputed' as const, validTo: replaced.draft.validTo };
    const disputed = { type: 'dispute' as const, draft: { ...doubted, reason: 'A user said otherwise.' } };
    await journal.commitChanges([{ ...(rival.user === before.value.user ? replaced : disputed), before, rival }]);
  });
}

/** A guarded note stays, then the more trusted wording, then a user's own over the model's, then the earlier. */
function byClaimToStay(a: Note, b: Note): number {
  const trust = Number(isAsTrusted(b.trust, a.trust)) - Number(isAsTrusted(a.trust, b.trust));
  return (
    Number(isGuarded(b)) - Number(isGuarded(a)) ||
    trust ||
    Number(!!a.model) - Number(!!b.model) ||
    compareText(a.validFrom, b.validFrom) ||
    compareText(a.id, b.id)
  );
}

function withLivePair(
  memory: Memory,
  journal: Journal,
  a: string,
  b: string,
  change: (pair: [Row<Note>, Row<Note>]) => Promise<void>,
): Promise<void> {
  return retryOnConflict(async () => {
    const [first, second] = await Promise.all([a, b].map((id) => heirOf(memory, journal.ref.tenant, id)));
    if (first && second && first.value.id !== second.value.id && isLive(first.value) && isLive(second.value))
      await change([first, second]);
  });
}
