import { isFlooded, type Support } from './flooded.js';
import type { Note } from './note.js';

export type Tested = Pick<Note, 'trust' | 'sources' | 'backtest' | 'record'> & Support;

export const UNSUPPORTED_CONFIDENCE = 0.3;

/** Counts later tests of a note into its record. */
export function withTests<Subject extends Tested>(note: Subject, borneOut: number, contradicted: number): Subject {
  const record = {
    borneOut: borneOut + (note.record?.borneOut ?? 0),
    contradicted: contradicted + (note.record?.contradicted ?? 0),
  };
  return { ...note, record };
}

/**
 * What a note's support and record make of it. A second session, or one later outcome, verifies it.
 * It is disputed once as much speaks against it as for it; a user's own word takes one more, and a reviewer's stands.
 */
export function standingOf(note: Tested): Pick<Note, 'status' | 'confidence'> {
  const { trust, backtest, record } = note;
  const sources = isFlooded(note) ? 1 : note.sources;
  const { borneOut = 0, contradicted = 0 } = record ?? {};
  const support = sources + borneOut;
  const share = (support + 1) / (support + 1 + contradicted);
  const rounded = (confidence: number): number => Math.floor(100 * confidence * share) / 100;
  if (trust === 'reviewer') return { status: 'verified', confidence: rounded(1) };

  const precision = backtest?.failed ? backtest.failed / (backtest.failed + backtest.succeeded) : 1;
  const confidence = rounded(support === 0 ? UNSUPPORTED_CONFIDENCE : precision * (1 - 0.5 / support));
  if (contradicted > 0 && contradicted >= support + Number(trust === 'user')) return { status: 'disputed', confidence };
  const isConfirmed = (sources > 1 || borneOut > 0) && support > 2 * contradicted;
  return { status: isConfirmed ? 'verified' : 'hypothesis', confidence };
}
