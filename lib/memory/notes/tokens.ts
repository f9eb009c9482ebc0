import { once } from '../once.js';
import { ANY_WORD } from './trigger.js';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー`;
const NOT_ASCII = /[\u0080-\uffff]/;

/** A word keeps its hyphens, as in `--dry-run`. Where a script has no spaces, each character is a word. */
function tokenPattern(alphabetic: string, inWord: string, unspaced: string): RegExp {
  const letter = `(?:(?![${unspaced}])[${inWord}_])`;
  return new RegExp(
    String.raw`((?:--?(?=[${alphabetic}]))?${letter}{1,200}(?:-${letter}{1,200}){0,20}|[${unspaced}])|\S`,
    'gu',
  );
}

// Unicode's classes take milliseconds to build, which a hook would pay before each tool call.
const ASCII_TOKEN = tokenPattern('A-Za-z', 'A-Za-z0-9', '');
const unicodeToken = once(() => tokenPattern(String.raw`\p{L}`, String.raw`\p{L}\p{N}\p{M}`, UNSPACED));

/** A word or a single symbol. */
export interface Token {
  /** In lower case. */
  readonly text: string;
  readonly isWord: boolean;
  readonly start: number;
  readonly end: number;
  /** Tokens directly inside the same pair of brackets have the same number. */
  readonly bracket: number;
}

/** A text read as words and symbols, whatever its language: SQL, a shell command, an error message. */
export class Tokens {
  readonly list: Token[] = [];
  private readonly positions = new Map<string, number[]>();

  constructor(readonly source: string) {
    const open: number[] = [];
    const pattern = NOT_ASCII.test(source) ? unicodeToken() : ASCII_TOKEN;
    for (const { 0: raw, 1: word, index: start } of source.matchAll(pattern)) {
      if (')]}'.includes(raw)) open.pop();
      const text = raw.toLowerCase();
      const seen = this.positions.get(text);
      if (seen) seen.push(this.list.length);
      else this.positions.set(text, [this.list.length]);
      this.list.push({ text, isWord: word !== undefined, start, end: start + raw.length, bracket: open.at(-1) ?? -1 });
      if ('([{'.includes(raw)) open.push(start);
    }
  }

  /** Where the phrase starts, each time that it occurs. */
  find(phrase: Phrase): number[] {
    const [first = ''] = phrase;
    const starts = first === ANY_WORD ? [...this.list.keys()] : (this.positions.get(first) ?? []);
    return starts.filter((start) =>
      phrase.every((part, n) =>
        part === ANY_WORD ? this.list[start + n]?.isWord : this.list[start + n]?.text === part,
      ),
    );
  }

  /** Whether the phrases occur in this order, with anything between them. */
  hasInOrder(phrases: readonly Phrase[], where: 'same-brackets' | 'anywhere'): boolean {
    const groupOf = (index: number): number | undefined => (where === 'anywhere' ? 0 : this.list[index]?.bracket);
    // For each pair of brackets, the earliest place at which the phrases so far can end.
    let reached: Map<number | undefined, number> | undefined;
    for (const phrase of phrases) {
      const next = new Map<number | undefined, number>();
      for (const start of this.find(phrase)) {
        const group = groupOf(start);
        const earliest = reached ? reached.get(group) : 0;
        if (earliest !== undefined && start >= earliest && !next.has(group)) next.set(group, start + phrase.length);
      }
      if (next.size === 0) return false;
      reached = next;
    }
    return true;
  }

  /** Whether these tokens open a command: they stand first, or after `;`, `&`, `|` or a line break, and are no part of a path. */
  isCommand(start: number, length = 1): boolean {
    const [before, first, last] = [this.list[start - 1], this.list[start], this.list[start + length - 1]];
    const opens = !before || ';&|'.includes(before.text) || this.source.slice(before.end, first?.start).includes('\n');
    return opens && !/[./=]/.test(this.source.charAt(last?.end ?? 0));
  }

  /** The source text from one token to another, both included. */
  slice(first: number, last: number = first): string {
    return this.source.slice(this.list[first]?.start, this.list[last]?.end);
  }

  words(): string[] {
    return this.list.filter((token) => token.isWord).map((token) => token.text);
  }
}

/** Tokens that must stand next to each other. Letter case and spacing do not count. */
export type Phrase = readonly string[];

export function toPhrase(text: string): Phrase {
  return text
    .split(ANY_WORD)
    .flatMap((part, n) => [...(n > 0 ? [ANY_WORD] : []), ...new Tokens(part).list.map((token) => token.text)]);
}
