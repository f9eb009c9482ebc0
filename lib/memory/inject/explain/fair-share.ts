import { groupBy } from '../../collections.js';

/** At most `limit` of the entries, in their order. The causes take turns, so that a common one cannot hide a rare one. */
export function fairShare<Entry extends { readonly cause: string }>(entries: readonly Entry[], limit: number): Entry[] {
  const turns = [...groupBy(entries, ({ cause }) => cause).values()]
    .flatMap((ofCause) => ofCause.map((entry, turn) => ({ entry, turn })))
    .sort((a, b) => a.turn - b.turn);
  const kept = new Set(turns.slice(0, limit).map(({ entry }) => entry));
  return entries.filter((entry) => kept.has(entry));
}
