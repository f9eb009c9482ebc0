import { maxBy } from '../../collections.js';
import { type Citation, TRUST_ORDER, type Trust } from '../../notes/note.js';
import type { EvidenceEvent } from '../../sanitize/evidence.js';
import { wordsOf } from '../../sanitize/sanitizer.js';
import type { Replay } from '../replay.js';

/** A shorter quote stands in some event by chance, unless it is all that the event says. */
const MIN_QUOTE = 8;
const MAX_QUOTE = 1000;
/** What the transcript puts before an event's own words. */
const LABEL =
  /^(?:(?:user|assistant|plan|state|result|error|feedback|outcome|call \S+)(?: \([^)]*\))?:\s*)?(?:The right answer: )?/i;
const SENTENCE_END = /[.!?。！？](?=\s|$)|[。！？\n]/g;

const TRUST: Record<EvidenceEvent['type'], Trust> = {
  system: 'assistant',
  assistant: 'assistant',
  plan: 'assistant',
  tool_call: 'assistant',
  tool_result: 'tool',
  state: 'tool',
  user: 'user',
  feedback: 'user',
  outcome: 'outcome',
};

/** A quote, where it was found. */
export interface Quoted {
  readonly replay: Replay;
  readonly event: EvidenceEvent;
  readonly trust: Trust;
  /** It holds the event's own spelling and spacing. */
  readonly citation: Citation;
  /** The whole sentences that it is part of. */
  readonly sentence: string;
}

export function trustOf(event: EvidenceEvent): Trust {
  return TRUST[event.type];
}

/** Finds the model's quote in the most trusted event that holds it, whatever its letter case, spacing and escapes. */
export function locate(
  replay: Replay,
  quote: string,
  events: readonly EvidenceEvent[] = replay.events,
): Quoted | undefined {
  const words = quote
    .trim()
    .replace(LABEL, '')
    .replace(/^["“'…\s]+|["”'….,;\s]+$/g, '');
  if (words === '' || words.length > MAX_QUOTE) return undefined;
  const pattern = new RegExp(words.split(/\s+/).map(literally).join(String.raw`(?:\s|\\n)+`), 'i');
  const found = events.flatMap((event) => {
    const text = wordsOf(event);
    const match = pattern.exec(text);
    const isWhole = text.split('\n').some((line) => line.trim() === match?.[0]);
    if (!match || (Buffer.byteLength(words) < MIN_QUOTE && !isWhole)) return [];
    const sentence = sentenceAround(text, match.index, match.index + match[0].length);
    return { replay, event, trust: trustOf(event), citation: replay.cite(event, match[0]), sentence };
  });
  return maxBy(found, ({ trust }) => TRUST_ORDER.indexOf(trust));
}

function literally(word: string): string {
  return word.replace(/\\?["“”]|['‘’]|[.*+?^${}()|[\]\\]/g, (special) => {
    if (/["“”]/.test(special)) return String.raw`\\?["“”]`;
    return /['‘’]/.test(special) ? "['‘’]" : `\\${special}`;
  });
}

function sentenceAround(text: string, start: number, end: number): string {
  const ends = [...text.matchAll(SENTENCE_END)].map(({ index }) => index + 1);
  return text
    .slice(
      ends.findLast((each) => each <= start) ?? 0,
      ends.find((each) => each >= end),
    )
    .trim();
}
