import { oneLine } from './render.js';
import type { Scratchpad } from './scratchpad.js';

const ELLIPSIS = '…';
/** Less than this of a step tells nothing. */
const MIN_CUT_BYTES = 16;

type Part = 'goal' | 'done' | 'next' | 'values';

export interface ScratchpadLines {
  readonly lines: string[];
  readonly shortened: boolean;
}

/** One line for each part. The goal and the next steps have the first claim on the room, as the work needs them most. */
export function scratchpadLines(scratchpad: Scratchpad, room: number): ScratchpadLines {
  const whole = (part: Part): string => lineOf(scratchpad, part, Number.POSITIVE_INFINITY);
  const fitted = new Map<Part, string>();
  let free = room;
  const fit = (part: Part, bytes: number): void => {
    const line = lineOf(scratchpad, part, bytes);
    fitted.set(part, line);
    free -= size(line);
  };
  for (const [first, second] of [
    ['goal', 'next'],
    ['values', 'done'],
  ] as const) {
    fit(first, Math.max(Math.floor(free / 2), free - size(whole(second))));
    fit(second, free);
    // Half the room may have been too little for the first, and too little for the second to use.
    free += size(fitted.get(first) ?? '');
    fit(first, free);
  }
  const parts = ['goal', 'done', 'next', 'values'] as const;
  return {
    lines: parts.flatMap((part) => fitted.get(part) || []),
    shortened: parts.some((part) => fitted.get(part) !== whole(part)),
  };
}

/** Empty when the part is, or when nothing of it fits. */
function lineOf(scratchpad: Scratchpad, part: Part, bytes: number): string {
  const label = `${scratchpad.updatedAt.slice(0, 10)} [scratchpad ${part}] `;
  const text = textWithin(piecesOf(scratchpad, part), part, bytes - size(`${label}\n`));
  return text && `${label}${text}\n`;
}

function piecesOf(scratchpad: Scratchpad, part: Part): string[] {
  const pieces =
    part === 'values'
      ? Object.entries(scratchpad.values ?? {}).map(([name, value]) => `${name} = ${JSON.stringify(value)}`)
      : [scratchpad[part] ?? []].flat();
  return pieces.map(oneLine).filter(Boolean);
}

/** Keeps the latest of what is done, and the first of what is next. A value is never cut: half of one would mislead. */
function textWithin(pieces: readonly string[], part: Part, bytes: number): string {
  const all = pieces.join('; ');
  if (pieces.length === 0 || size(all) <= bytes) return all;
  const ordered = part === 'done' ? pieces.toReversed() : pieces;
  const remark = (left: number): string => (left === 0 ? '' : ` (and ${left} ${part === 'done' ? 'earlier' : 'more'})`);
  const kept: string[] = [];
  let free = bytes - size(remark(pieces.length - 1));
  for (const piece of ordered) {
    const cost = size(kept.length > 0 ? `; ${piece}` : piece);
    if (cost <= free) {
      kept.push(piece);
      free -= cost;
    } else if (part !== 'values') break;
  }
  if (kept.length === 0 && part !== 'values' && free >= MIN_CUT_BYTES) kept.push(cut(ordered[0] ?? '', free));
  if (kept.length === 0) return '';
  return (part === 'done' ? kept.reverse() : kept).join('; ') + remark(pieces.length - kept.length);
}

/** At a word, where there is one near the end. */
function cut(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes - size(ELLIPSIS)));
  return text.slice(0, read).replace(/\s\S{0,15}$/, '') + ELLIPSIS;
}

function size(text: string): number {
  return Buffer.byteLength(text);
}
