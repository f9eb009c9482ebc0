/** A longer turn holds something pasted. The user's own words stand at its ends. */
const MAX_OWN_SENTENCES = 12;
const SENTENCES_AT_AN_END = 2;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|Dr|Mr|Mrs|Ms|St|[A-Z])\.) +|(?<=[。！？])/;

export function sentencesOf(line: string): string[] {
  return line
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

/** Leaves out code blocks and quoted lines, which are someone else's words. */
export function ownSentences(text: string): string[] {
  const prose = text.split('```').filter((_, index) => index % 2 === 0);
  const sentences = prose
    .flatMap((part) => part.split('\n'))
    .filter((line) => !/^\s*>/.test(line))
    .flatMap((line) => sentencesOf(line.replace(/^\s*(?:[-*•]|\d+\.) /, '')));
  if (sentences.length <= MAX_OWN_SENTENCES) return sentences;
  return [...sentences.slice(0, SENTENCES_AT_AN_END), ...sentences.slice(-SENTENCES_AT_AN_END)];
}

export function isQuestion(sentence: string): boolean {
  return /[?？]$/.test(sentence);
}
