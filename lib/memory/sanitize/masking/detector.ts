import type { MaskCategory } from './policy.js';

export interface Finding {
  readonly start: number;
  readonly end: number;
  /** The value in a form that all of its spellings share. The placeholder is made from it. */
  readonly identity: string;
}

export interface Detector {
  readonly category: MaskCategory;
  /** A cheap test that every text with a finding passes. */
  readonly hint: RegExp;
  /** Must take linear time: anchor each pattern at the start of a run, and bound each repetition. */
  find(text: string): Finding[];
}

export function findingAt(start: number, value: string, identity: string = value): Finding {
  return { start, end: start + value.length, identity };
}

/** Judges each match of a global pattern. The search resumes after a finding, so none is read twice. */
export function findAll(
  text: string,
  pattern: RegExp,
  judge: (match: RegExpExecArray) => Finding | undefined,
): Finding[] {
  const findings: Finding[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const finding = judge(match);
    if (!finding) continue;
    findings.push(finding);
    pattern.lastIndex = Math.max(pattern.lastIndex, finding.end);
  }
  return findings;
}

/** For a global pattern that ends with the value, as its only group. What comes before it stays readable. */
export function findValues(text: string, pattern: RegExp): Finding[] {
  return findAll(text, pattern, ({ 0: whole, 1: value = '', index }) =>
    findingAt(index + whole.length - value.length, value),
  );
}

/** Tries a sticky pattern at one position. */
export function matchAt(text: string, pattern: RegExp, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function textBefore(text: string, index: number, length: number): string {
  return text.slice(Math.max(0, index - length), index);
}

/** Letters and digits only, in one case and width. */
export function compact(value: string): string {
  return value
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toUpperCase();
}
