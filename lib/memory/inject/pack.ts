import { compareText } from '../collections.js';
import type { InjectedItem } from './injection.js';
import type { Offer } from './offers.js';
import { lineOf, WRAPPER_BYTES, wrap } from './render.js';

/** Episodes are many and read like tasks, so they match well. Past this number they yield to every other note. */
const EPISODES_AHEAD = 3;
/** Any white space but a lone space, which is the usual case and costly to replace with itself. */
const ODD_SPACING = /\s{2,}|[^\S ]/g;

export interface Packed {
  readonly context: string;
  readonly items: InjectedItem[];
  readonly omitted: number;
  /** Those that it would have held, but for the holdout. */
  readonly withheld: InjectedItem[];
  /** By the id of each item that was dropped as a repeat, the id of the one that says the same. */
  readonly repeats: ReadonlyMap<string, string>;
}

interface Entry extends Offer {
  readonly line: string;
  readonly bytes: number;
  /** Its text without case or spacing, to tell repeats by. */
  readonly folded: string;
}

/**
 * Fills the budget with whole items, after any leading lines, which must fit it. The offers come best first.
 * One that is withheld still takes its room, so that the two sides of a trial differ in nothing else.
 */
export function pack(offers: readonly Offer[], budgetBytes: number, leading: readonly string[] = []): Packed {
  let chosen: Entry[] = [];
  let free = budgetBytes - WRAPPER_BYTES - Buffer.byteLength(leading.join(''));
  let omitted = 0;
  const repeats = new Map<string, string>();
  for (const entry of inOrderOfClaim(offers).map(entryOf)) {
    const original = chosen.find((other) => covers(other, entry));
    if (original) {
      repeats.set(entry.item.id, original.item.id);
      continue;
    }
    const replaced = entry.note ? chosen.filter((other) => covers(entry, other)) : [];
    const cost = entry.bytes - replaced.reduce((sum, { bytes }) => sum + bytes, 0);
    if (cost > free) {
      omitted++;
      continue;
    }
    free -= cost;
    for (const { item } of replaced) repeats.set(item.id, entry.item.id);
    if (replaced.length > 0) chosen = chosen.filter((other) => !replaced.includes(other));
    chosen.push(entry);
  }
  const given = chosen.filter(({ withheld }) => !withheld);
  const ordered = [...given.filter(({ note }) => note), ...given.filter(({ note }) => !note).sort(asSpoken)];
  const hasGuidance = given.some(({ item }) => item.guidance);
  return {
    context: wrap([...leading, ...ordered.map(({ line }) => line)], hasGuidance),
    items: ordered.map(({ item }) => item),
    omitted,
    repeats,
    withheld: chosen.filter(({ withheld }) => withheld).map(({ item }) => item),
  };
}

/** Verified notes have the first claim on the budget, and the rest follow as given. */
function inOrderOfClaim(offers: readonly Offer[]): Offer[] {
  const isVerified = ({ item }: Offer): number => Number(item.standing === 'verified');
  const sorted = offers.toSorted((a, b) => isVerified(b) - isVerified(a));
  const surplus = new Set(sorted.filter(({ item }) => item.kind === 'episode').slice(EPISODES_AHEAD));
  const others = sorted.filter((offer) => !surplus.has(offer));
  return others.toSpliced(others.findLastIndex(({ note }) => note) + 1, 0, ...surplus);
}

function entryOf(offer: Offer): Entry {
  const line = lineOf(offer);
  const { item, note, said, withheld } = offer;
  return { item, note, said, withheld, line, bytes: Buffer.byteLength(line), folded: foldedText(item.text) };
}

function foldedText(text: string): string {
  return text
    .toLowerCase()
    .replace(ODD_SPACING, ' ')
    .trim()
    .replace(/[.!。]$/, '');
}

/** Whether a reader who has the first would learn nothing from the second. */
function covers(first: Entry, second: Entry): boolean {
  if (first.line === second.line) return true;
  if (!first.note) return !second.note && first.folded === second.folded && isSameVoice(first, second);
  if (first.folded === second.folded) return true;
  const { source } = second.item;
  if (!('event' in source)) return false;
  return first.note.evidence.some(({ session, event, quote }) => {
    if (session !== source.session || event !== source.event) return false;
    const quoted = foldedText(quote);
    // A note that quotes one sentence of a long turn does not stand for the rest of it.
    const restates = first.folded.includes(quoted) || quoted.endsWith(first.folded);
    return first.folded.includes(second.folded) || (restates && 2 * quoted.length >= second.folded.length);
  });
}

function isSameVoice(a: Offer, b: Offer): boolean {
  return a.said?.role === b.said?.role && a.said?.speaker === b.said?.speaker && a.item.standing === b.item.standing;
}

/** Passages read as a transcript. Turns of one instant go by their ids, which end in their positions. */
function asSpoken({ item: a }: Offer, { item: b }: Offer): number {
  const padded = (id: string): string => id.replace(/\d+$/, (position) => position.padStart(10, '0'));
  return compareText(a.at, b.at) || compareText(padded(a.id), padded(b.id));
}
