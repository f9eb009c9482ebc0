import { readTurns } from './data.js';
import { fillNotes } from './fill-notes.js';
import { noteParts } from './note-texts.js';
import type { Workshop } from './workshop.js';

export function notesFolder(workshop: Workshop, count: number): Promise<string> {
  const fill = (folder: string): Promise<void> =>
    fillNotes(folder, noteParts(readTurns(workshop.settings.dataFolder), count));
  return workshop.filled(`notes-${count}`, fill);
}
