import type { Backtest, NoteKind } from '../memory/notes/note.js';
import type { ShownNote } from '../memory/notes/shown-note.js';
import { counted } from './phrases.js';

/** In the order that a list shows them. */
export const KIND_HEADINGS: Record<NoteKind, string> = {
  pitfall: 'Pitfalls',
  procedure: 'Procedures',
  preference: 'Preferences',
  fact: 'Facts',
  episode: 'Episodes',
};

// The core's own list comes with its schemas, which would slow `--help` and swell the console.
export const KINDS = Object.keys(KIND_HEADINGS) as NoteKind[];

/** Empty for a note that nothing has tried. */
export function recordWords({ offered, borneOut, contradicted }: ShownNote['record']): string {
  return Object.entries({ offered, 'borne out': borneOut, contradicted })
    .flatMap(([name, count]) => (count > 0 ? `${name} ${count}` : []))
    .join(', ');
}

export function backtestSentence({ calls, failed, succeeded }: Backtest): string {
  if (calls === 0) return 'There are no earlier calls of this tool to try it on.';
  const met = `It meets ${failed + succeeded} of ${counted(calls, 'earlier call')}`;
  return failed + succeeded === 0 ? `${met}.` : `${met}: ${failed} failed and ${succeeded} succeeded.`;
}
