import pMap from 'p-map';
import type { SessionHead } from '../../capture/session.js';
import { gistOf } from '../../dream/likeness.js';
import { OWN_WORDS } from '../../dream/miners/wording/own-words.js';
import type { Memory } from '../../memory.js';
import type { Note } from '../../notes/note.js';
import { wordsOf } from '../../sanitize/sanitizer.js';
import { storedEvents } from '../stored-events.js';

const READS_AT_ONCE = 8;
const WORD = /[\p{L}\p{N}\p{M}_]+/gu;
const OWN_TERMS = new Set(gistOf(OWN_WORDS));

/** Hides the words that only erased sessions held. */
export type Redact = (text: string) => string;

export async function termsOfSessions(memory: Memory, heads: readonly SessionHead[]): Promise<Set<string>> {
  const terms = new Set<string>();
  const read = async (head: SessionHead): Promise<void> => {
    const texts = (await storedEvents(memory, head)).flatMap((event) => [
      'tool' in event ? event.tool : '',
      ('speaker' in event && event.speaker) || '',
      // As JSON, a line break's `n` sticks to the next word.
      wordsOf(event).replace(/\\[nt]/g, ' '),
      wordsOf(event),
    ]);
    for (const text of [...texts, ...head.tags]) for (const term of gistOf(text)) terms.add(term);
  };
  await pMap(heads, read, { concurrency: READS_AT_ONCE });
  return terms;
}

export function redactor(erased: ReadonlySet<string>, ...remaining: readonly ReadonlySet<string>[]): Redact {
  const isLost = (term: string): boolean =>
    erased.has(term) && !OWN_TERMS.has(term) && !remaining.some((terms) => terms.has(term));
  return (text) => text.replace(WORD, (word) => (gistOf(word).some(isLost) ? '…' : word));
}

/** A note's wording without the lost words. A trigger that needs one is dropped. */
export function redactNote(note: Note, redact: Redact): Note {
  const { text, fix, relations, episode, procedure, trigger } = note;
  const isWhole = (value: unknown): boolean => JSON.stringify(redactAll(value, redact)) === JSON.stringify(value);
  return {
    ...note,
    ...redactAll({ text, fix, relations, episode, procedure }, redact),
    tags: note.tags.filter(isWhole),
    entities: note.entities.filter(isWhole),
    ...(trigger && !isWhole(trigger) && { trigger: undefined, action: undefined, backtest: undefined }),
  };
}

/** Whether a note says what it did. Its tags and entities only file it. */
export function saysTheSame(a: Note, b: Note): boolean {
  const said = ({ text, fix, trigger }: Note): string => JSON.stringify([text, fix, trigger]);
  return said(a) === said(b);
}

function redactAll<Value>(value: Value, redact: Redact): Value {
  return JSON.parse(JSON.stringify(value), (_, part) => (typeof part === 'string' ? redact(part) : part));
}
