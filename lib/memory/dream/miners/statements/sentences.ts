import { handoverIn } from './handed-over.js';

/** A longer turn holds something pasted. The user's own words stand at its ends. */
const MAX_OWN_SENTENCES = 12;
const SENTENCES_AT_AN_END = 2;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|Dr|Mr|Mrs|Ms|St|[A-Z])\.) +|(?<=[。！？])/;
const QUOTATION = /"""[\s\S]*?"""|(?<!\w)"[^"]*"|“[^“”]*”/g;
/** Stands for a passage whose end is marked. */
const SET_OFF = '>';

export function sentencesOf(line: string): string[] {
  return line
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

/** Leaves out code blocks, quotations and text that is pasted or dictated, which are someone else's words. */
export function ownSentences(text: string): string[] {
  const all = text
    .split('```')
    .map((part, index) => (index % 2 === 0 ? part : SET_OFF))
    .flatMap((part) => part.replace(QUOTATION, (quote) => (isPassage(quote) ? `\n${SET_OFF}\n` : quote)).split('\n'))
    .flatMap((line) => (/^\s*>/.test(line) ? SET_OFF : sentencesOf(line.replace(/^\s*(?:[-*•]|\d+\.) /, ''))));
  const sentences = beforeHandover(all).filter((sentence) => sentence !== SET_OFF);
  if (sentences.length <= MAX_OWN_SENTENCES) return sentences;
  return [...sentences.slice(0, SENTENCES_AT_AN_END), ...sentences.slice(-SENTENCES_AT_AN_END)];
}

/** A shorter quotation is part of its sentence. */
function isPassage(quote: string): boolean {
  return quote.includes('\n') || sentencesOf(quote).length > 1;
}

/** Nothing tells where handed-over text ends unless it is set off, so it is taken to fill the rest of the turn. */
function beforeHandover(sentences: readonly string[]): string[] {
  const own: string[] = [];
  for (const [index, sentence] of sentences.entries()) {
    const start = handoverIn(sentence);
    own.push(sentence.slice(0, start));
    if (start === undefined) continue;
    const handed = sentence.slice(start).trim() || (sentences[index + 1] ?? '');
    if (!/^[>"“]/.test(handed)) break;
  }
  return own;
}

export function isQuestion(sentence: string): boolean {
  return /[?？]$/.test(sentence);
}
