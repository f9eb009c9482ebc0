/**
 * Which earlier words about a thing are taken back. "I no longer like Berlin" ends a `liking`, and leaves
 * "I live in Berlin" standing. A `habit` is anything else that the speaker does or is, and a `fact` is about another.
 */
export type Sense = 'liking' | 'dislike' | 'choice' | 'use' | 'having' | 'plan' | 'habit' | 'fact' | 'any';

/** What a sentence takes back, in its own words. */
export interface Reading {
  readonly sense: Sense;
  readonly thing: string;
  /** What else an earlier statement must have said: the verb of "drink coffee", or the subject of "is the CFO". */
  readonly context?: string;
}

export interface Language {
  /** The sentence is short, so a pattern may look ahead from each of its places. */
  read(sentence: string): Reading[];
  /** Opens a sentence that takes back whatever was said last. */
  readonly scratch: RegExp;
}

/** Something that a user takes back, in search terms. */
export type Withdrawal = {
  /** The sentence that does so. */
  readonly quote: string;
  readonly sense: Sense;
  readonly thing: string[];
  readonly context: string[];
  /** What takes its place. Words that name this too are about the change. */
  readonly successor?: string[];
  /** The very sentence that is taken back, normalized, when that is known. */
  readonly sentence?: string;
  /** For "scratch that": when that sentence was said. Nothing else is taken back, and nothing earlier. */
  readonly since?: string;
};

/** "The SUBJECT is VALUE". It withdraws the other values that its speaker gave before. */
export type Setting = {
  readonly quote: string;
  readonly topic: string;
  readonly subject: string[];
  readonly value: string[];
  /** Normalized. */
  readonly sentence: string;
};
