import { writeNote } from '../../lib/memory/notes/write-note.js';
import { sanitizeNote } from '../../lib/memory/sanitize/note-content.js';
import type { History } from '../large/notes.js';
import { storeNotes } from '../large/store-notes.js';
import { ADMIN, inBulk, SPACE, TENANT } from './bulk.js';
import { fillVectors } from './vectors.js';

/** Stores the notes that `POST /v1/notes` would make of these texts for an admin, all in one space and with no user. */
export function fillNotes(folder: string, notes: readonly (readonly string[])[]): Promise<void> {
  return inBulk(folder, async ({ memory, database }) => {
    const scope = { tenant: TENANT, space: SPACE };
    const sanitizer = await memory.spaces.sanitizer(scope);
    const histories: History[] = [];
    const partsByText = new Map<string, readonly string[]>();
    for (const parts of notes) {
      const request = sanitizeNote(sanitizer, scope, { text: parts.join(' '), trigger: undefined });
      histories.push([await writeNote(memory, ADMIN, request, { dryRun: true })]);
      partsByText.set(parts.join(' '), parts);
    }
    await storeNotes(memory, database, TENANT, histories);
    await fillVectors(memory, (text) => partsByText.get(text) ?? [text]);
  });
}
