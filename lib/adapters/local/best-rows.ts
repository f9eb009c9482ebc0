type Lists = readonly (readonly number[])[];

interface Scored {
  readonly row: number;
  readonly score: number;
}

/** By row. All zero between searches, and kept, since a new one costs time for every row of the file. */
let scores = new Float64Array(0);

/**
 * The rows that are on the most lists, and on the shortest; of equals, the highest. A common word's list has most of a
 * space, so scores are kept in a typed array, and a row that cannot be among the best is passed over at once.
 */
export function bestRows(lists: Lists, documents: number, limit: number): number[] {
  if (limit < 1) return [];
  for (const list of lists) addUp(list, Math.log(1 + documents / list.length));
  const bestOf = (some: Scored[]): Scored[] => some.sort((a, b) => b.score - a.score || b.row - a.row).slice(0, limit);
  let best: Scored[] = [];
  let toBeat: Scored = { row: Number.POSITIVE_INFINITY, score: 0 };
  // The likeliest come first, so that the bar rises early.
  for (const list of lists.toSorted((a, b) => a.length - b.length)) {
    for (let n = list.length - 1; n >= 0; n--) {
      const row = list[n] as number;
      const score = scores[row] as number;
      scores[row] = 0;
      if (score < toBeat.score || (score === toBeat.score && row < toBeat.row)) continue;
      if (best.push({ row, score }) < 2 * limit) continue;
      best = bestOf(best);
      toBeat = best.at(-1) as Scored;
    }
  }
  return bestOf(best).map(({ row }) => row);
}

function addUp(rows: readonly number[], rarity: number): void {
  for (const row of rows) {
    if (row >= scores.length) {
      const grown = new Float64Array(2 * row + 1);
      grown.set(scores);
      scores = grown;
    }
    scores[row] = (scores[row] as number) + rarity;
  }
}
