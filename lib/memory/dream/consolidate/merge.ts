import { compareText, unique } from '../../collections.js';
import type { Memory } from '../../memory.js';
import { isLive, type Note } from '../../notes/note.js';
import { linkSources, sourcesOf, uncountedSources } from '../../notes/sources.js';
import { standingOf, withTests } from '../../notes/standing.js';
import type { Row } from '../../ports/table.js';
import { retryOnConflict } from '../../storage/retry.js';
import { heirOf } from '../commit.js';
import type { Journal } from '../journal.js';
import { isAsTrusted, prevails, supersedeNote, withSupport } from '../reconcile.js';

/** Makes one note of two that say the same, with the evidence, sources and record of both. */
export function mergeNotes(memory: Memory, journal: Journal, a: string, b: string): Promise<void> {
  return withLivePair(memory, journal, a, b, async (pair) => {
    const { tenant } = journal.ref;
    const [kept, gone] = pair.sort(({ value: x }, { value: y }) => byClaimToStay(x, y));
    if (gone.value.trust === 'reviewer') return;
    const { id, version } = kept.value;
    const sources = await uncountedSources(
      memory.table,
      { tenant, id, version },
      await sourcesOf(memory.table, { tenant, ...gone.value }),
    );
    await linkSources(memory.table, { tenant, id, version: version + 1 }, sources);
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
      { type: 'support', draft, before: kept },
      { ...supersedeNote(gone.value, draft, 'merge'), before: gone },
    ]);
  });
}

/** Of two notes that cannot both hold, the more trusted stands, and then the later. */
export function settleConflict(memory: Memory, journal: Journal, a: string, b: string): Promise<void> {
  return withLivePair(memory, journal, a, b, async ([first, second]) => {
    const [winner, loser] = prevails(first.value, second.value) ? [first, second] : [second, first];
    if (loser.value.trust === 'reviewer') return;
    await journal.commitChanges([{ ...supersedeNote(loser.value, winner.value, 'supersede'), before: loser }]);
  });
}

/** The more trusted wording stays, then a user's own over the model's, then the earlier. */
function byClaimToStay(a: Note, b: Note): number {
  const trust = Number(isAsTrusted(b.trust, a.trust)) - Number(isAsTrusted(a.trust, b.trust));
  return (
    trust || Number(!!a.model) - Number(!!b.model) || compareText(a.validFrom, b.validFrom) || compareText(a.id, b.id)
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
