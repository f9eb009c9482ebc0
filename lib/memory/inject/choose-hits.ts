import type { MemoryDocument } from './documents.js';
import { asLesson } from './lessons.js';
import type { Ranked } from './rank.js';
import type { Retrieved } from './retrieve.js';

/** What scores under this share of the best match is padding. */
export const MIN_SCORE = 0.25;

export interface Choice {
  readonly toCheck: Ranked[];
  /** The notes among them that match nothing, and may serve as lessons. */
  readonly lessonIds: Set<string>;
  /** How many relevant hits could not fit. */
  readonly passedOver: number;
}

/** The hits that are worth a read of the table. */
export function chooseHits(
  { ranked, pitfalls }: Retrieved,
  isKnown: (document: MemoryDocument) => boolean,
  budgetBytes: number,
): Choice {
  const fresh = ranked.filter(({ document, score }) => score >= MIN_SCORE && !isKnown(document));
  const listed = shortlist(fresh, budgetBytes);
  const relevant = new Set(fresh.map(({ document }) => document));
  const hasPassage = listed.some(({ document }) => document.kind === 'passage');
  const lessons = hasPassage ? pitfalls.filter((document) => !relevant.has(document) && !isKnown(document)) : [];
  return {
    toCheck: [...listed, ...lessons.map(asLesson)],
    lessonIds: new Set(lessons.flatMap(({ payload }) => (payload.type === 'note' ? payload.note : []))),
    passedOver: fresh.length - listed.length,
  };
}

/** Any note may be verified, and so go first. Of passages, enough to fill the budget after some have dropped out. */
function shortlist(ranked: readonly Ranked[], budgetBytes: number): Ranked[] {
  let characters = 0;
  return ranked.filter(({ document }) => {
    if (document.payload.type === 'note') return true;
    if (document.text.length > budgetBytes || characters > 2 * budgetBytes) return false;
    characters += document.text.length;
    return true;
  });
}
