import { compareText } from '../collections.js';
import { type MemoryDocument, neighbourId } from './documents.js';
import type { Match } from './match.js';
import type { Effect } from './withdrawals/effect.js';

/** Of a document's own score; meaning has the rest. */
const KEYWORD_SHARE = 0.6;
/** What a date that the task names is worth when nothing else matches. */
const TIME_ALONE = 0.1;

/** A turn is understood by its surroundings, so it gains these shares of their scores. */
const FROM_QUESTION = 0.5;
const FROM_NEIGHBOUR = 0.2;
const FROM_SESSION = 0.5;
/** A note stands alone. This puts one of even confidence level with a turn whose surroundings match as well as it. */
const NOTE_FACTOR = 2.5;
/** For a note that has long gone unused. */
const DEMOTED_FACTOR = 0.5;

/** For a speaker or a date that the task names. */
const NAMED_FACTOR = 2;
/** For a question, which tells less than a statement, and for an assistant, who is trusted less than a user. */
const LESSER_FACTOR = 0.8;

export interface Ranked {
  readonly document: MemoryDocument;
  /** From 0 to 1, which is the best. */
  readonly score: number;
  /** Those of the retractions that it takes part in, earliest first. */
  readonly effects?: readonly Effect[];
  /** When what a note says was last taken back. It holds only if it was supported since. */
  readonly withdrawnAt?: string;
  /** The id of the document that the graph links it to, when nothing else speaks for it. */
  readonly via?: string;
}

interface Fused extends Pick<Match, 'document' | 'timely' | 'byNamedSpeaker' | 'relevant'> {
  readonly own: number;
}

/** The relevant matches, best first, and of equals the latest. */
export function rank(matches: readonly Match[]): Ranked[] {
  const fused = fuse(matches);
  const byId = new Map(fused.map((match) => [match.document.id, match]));
  const bestOfSession = new Map<string, number>();
  for (const { document, own } of fused) {
    bestOfSession.set(sessionOf(document), Math.max(own, bestOfSession.get(sessionOf(document)) ?? 0));
  }
  const scored = fused.map((match) => {
    const { id, payload } = match.document;
    const near = (distance: number): Fused | undefined => byId.get(neighbourId(id, distance) ?? '');
    const score =
      payload.type === 'note'
        ? Number(match.relevant) *
          match.own *
          NOTE_FACTOR *
          weightOf(payload.confidence) *
          (payload.demoted ? DEMOTED_FACTOR : 1)
        : passageScore(match, near, bestOfSession.get(payload.sessionKey) ?? 0) *
          (payload.role === 'assistant' ? LESSER_FACTOR : 1);
    return { document: match.document, score: score * (match.timely ? NAMED_FACTOR : 1) };
  });
  const best = highest(scored.map(({ score }) => score));
  return scored
    .map(({ document, score }) => ({ document, score: score / best }))
    .filter(({ score }) => score > 0)
    .sort(bestFirst);
}

export function bestFirst({ score: first, document: a }: Ranked, { score: second, document: b }: Ranked): number {
  return second - first || compareText(b.at, a.at) || compareText(a.id, b.id);
}

/** What a note's score is multiplied by. */
export function weightOf(confidence: number): number {
  return 0.5 + confidence;
}

/** Whether the turn after it is taken for an answer. */
export function asksSomething({ document }: Pick<Match, 'document'>): boolean {
  return /[?？]/.test(document.text);
}

/** Scores are scaled by the best of their sort and added. Unlike ranks, they keep how far ahead a strong match is. */
function fuse(matches: readonly Match[]): Fused[] {
  const bestKeyword = highest(matches.map(({ keyword }) => keyword));
  const bestMeaning = highest(matches.map(({ meaning = 0 }) => meaning));
  return matches.map((match) => {
    const keyword = match.keyword / bestKeyword;
    const meaning = match.meaning === undefined ? keyword : match.meaning / bestMeaning;
    const { document, timely, byNamedSpeaker, relevant } = match;
    const own = KEYWORD_SHARE * keyword + (1 - KEYWORD_SHARE) * meaning + (timely ? TIME_ALONE : 0);
    return { document, timely, byNamedSpeaker, relevant, own };
  });
}

function passageScore(match: Fused, near: (distance: number) => Fused | undefined, bestOfSession: number): number {
  const [before, after] = [near(-1), near(1)];
  const isAnswer = before !== undefined && asksSomething(before);
  const belongs = (isAnswer && before.relevant) || (match.own > 0 && (before?.relevant || after?.relevant));
  if (!match.relevant && !belongs) return 0;
  const surroundings =
    (isAnswer ? FROM_QUESTION : FROM_NEIGHBOUR) * (before?.own ?? 0) +
    FROM_NEIGHBOUR * (after?.own ?? 0) +
    (FROM_NEIGHBOUR / 2) * ((near(-2)?.own ?? 0) + (near(2)?.own ?? 0)) +
    FROM_SESSION * bestOfSession;
  const isQuestion = /[?？]$/.test(match.document.text);
  return (match.own + surroundings) * (match.byNamedSpeaker ? NAMED_FACTOR : 1) * (isQuestion ? LESSER_FACTOR : 1);
}

function sessionOf({ id, payload }: MemoryDocument): string {
  return payload.type === 'passage' ? payload.sessionKey : id;
}

/** Never 0, so that it can be divided by. */
function highest(scores: readonly number[]): number {
  return scores.reduce((best, score) => Math.max(best, score), Number.MIN_VALUE);
}
