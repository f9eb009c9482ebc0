type Lists = readonly (readonly number[])[];

/**
 * The rows that are on the most lists, and on the shortest; of equals, the highest. A common word's list has most of a
 * space, so scores are kept in a typed array, and a row that cannot be among the best is passed over at once.
 */
export function bestRows(lists: Lists, documents: number, limit: number): number[] {
  const { rows, scores } = score(lists, documents);
  const scoreOf = (row: number): number => scores[row] ?? 0;
  const bestOf = (some: number[]): number[] => some.sort((a, b) => scoreOf(b) - scoreOf(a) || b - a).slice(0, limit);
  let best: number[] = [];
  let toBeat = 0;
  for (const row of new Uint32Array(rows).sort().reverse()) {
    if (scoreOf(row) <= toBeat) continue;
    best.push(row);
    if (best.length < 2 * limit) continue;
    best = bestOf(best);
    toBeat = scoreOf(best.at(-1) ?? row);
  }
  return bestOf(best);
}

function score(lists: Lists, documents: number): { rows: number[]; scores: Float64Array } {
  const last = Math.max(0, ...lists.map((list) => list.reduce((a, b) => Math.max(a, b), 0)));
  const scores = new Float64Array(last + 1);
  const rows: number[] = [];
  for (const list of lists) {
    const rarity = Math.log(1 + documents / list.length);
    for (const row of list) {
      const before = scores[row] ?? 0;
      if (before === 0) rows.push(row);
      scores[row] = before + rarity;
    }
  }
  return { rows, scores };
}
