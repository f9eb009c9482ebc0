/** What the sanitizer leaves in place of a secret or an identifier. */
const MASK = /\[[a-z][\w-]{1,60}:[0-9a-f]{8}\]/g;

export interface Span {
  /** Where it starts in the text. */
  readonly start: number;
  readonly text: string;
  readonly isMask: boolean;
  readonly isQuoted: boolean;
}

type Range = readonly [start: number, end: number];

export function hasMask(text: string): boolean {
  return text.search(MASK) >= 0;
}

/** Where a quote first stands in a text, whatever the spacing. An ellipsis at either end says that it was cut. */
export function rangeOf(text: string, quote: string): Range | undefined {
  const words = quote.replace(/^…|…$/g, '').split(/\s+/).filter(Boolean);
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('\\s+');
  const found = pattern ? new RegExp(pattern).exec(text) : null;
  return found ? [found.index, found.index + found[0].length] : undefined;
}

/** Cuts a text at the edges of its masks and of these quotes, which may overlap. */
export function spansOf(text: string, quotes: readonly string[] = []): Span[] {
  const masks = new Map([...text.matchAll(MASK)].map(({ 0: mask, index }) => [index, index + mask.length]));
  const quoted = quotes.map((quote) => rangeOf(text, quote)).filter((range) => range !== undefined);
  const edges = [...new Set([0, text.length, ...[...masks].flat(), ...quoted.flat()])].sort((a, b) => a - b);
  let maskEnd = 0;
  return edges.slice(0, -1).map((start, n) => {
    maskEnd = masks.get(start) ?? maskEnd;
    const isQuoted = quoted.some(([from, to]) => from <= start && start < to);
    return { start, text: text.slice(start, edges[n + 1]), isMask: start < maskEnd, isQuoted };
  });
}
