const PIECE = /[A-Za-z]+|[^\sA-Za-z]|\n/gu;
const LETTERS_A_TOKEN = 4;

/** On the high side for common tokenizers, some of which spend a token on each digit and several on an ideograph. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECE)) {
    tokens += piece < '\x80' ? Math.ceil(piece.length / LETTERS_A_TOKEN) : Buffer.byteLength(piece) - 1;
  }
  return tokens;
}

/** The first items whose text fits, and always at least one. */
export function withinTokens<Item>(items: readonly Item[], textOf: (item: Item) => string, room: number): Item[] {
  let used = 0;
  const end = items.findIndex((item, index) => {
    used += estimateTokens(textOf(item)) + 1;
    return index > 0 && used > room;
  });
  return items.slice(0, end < 0 ? undefined : end);
}
