import type { Reason } from '../memory/dream/dream.js';
import type { DiffEntry } from '../memory/govern/undo/diff.js';
import { KINDS } from './notes.js';
import { counted } from './phrases.js';

const REASON_LEADS: Record<Reason['about'], (count: number) => string> = {
  skipped: (count) => `Skipped ${counted(count, 'session')}`,
  failed: (count) => `Failed on ${counted(count, 'session')}`,
  pending: (count) => `Left ${counted(count, 'session')} pending`,
  refused: (count) => `Refused ${counted(count, 'claim')}`,
  unfinished: (count) => (count > 1 ? `Unfinished, ${count} times` : 'Unfinished'),
};

export function reasonSentence({ about, count, reason }: Reason): string {
  return `${REASON_LEADS[about](count)}: ${reason}`;
}

/** Pitfalls first, so that a diff that is cut keeps what matters most. */
export function inDiffOrder(changes: readonly DiffEntry[]): DiffEntry[] {
  return changes.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}
