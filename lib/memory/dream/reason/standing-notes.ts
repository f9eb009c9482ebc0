import type { Note } from '../../notes/note.js';
import { shorten } from '../../text.js';
import { withinTokens } from './tokens.js';

const MAX_SHOWN_CHARACTERS = 240;

/** Notes as a prompt shows them. The model knows them by handles, so it can name no note that it was not shown. */
export class StandingNotes {
  readonly notes: readonly Note[];

  constructor(candidates: readonly Note[], roomTokens: number) {
    this.notes = withinTokens(candidates, (note) => lineOf(note, 0), roomTokens);
  }

  get handles(): string[] {
    return this.notes.map((_, index) => handleOf(index));
  }

  get text(): string {
    return this.notes.length === 0 ? '' : `Standing notes:\n${this.notes.map(lineOf).join('\n')}\n\n`;
  }

  named(handle: string): Note | undefined {
    return this.notes[this.handles.indexOf(handle.trim().toUpperCase())];
  }
}

function handleOf(index: number): string {
  return `N${index + 1}`;
}

function lineOf({ kind, status, text }: Note, index: number): string {
  return `${handleOf(index)} (${status === 'disputed' ? 'disputed ' : ''}${kind}): ${shorten(text, MAX_SHOWN_CHARACTERS)}`;
}
