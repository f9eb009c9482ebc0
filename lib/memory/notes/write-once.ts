import type { Principal } from '../govern/access.js';
import { canonicalJson } from '../json.js';
import type { Memory } from '../memory.js';
import type { Sanitized } from '../sanitize/evidence.js';
import { audienceKey, hashKey, type Scope } from '../scope.js';
import { retryOnConflict } from '../storage/retry.js';
import type { Note } from './note.js';
import { type NoteContent, writeNote } from './write-note.js';

/** Writes a note unless the same was written this way before. That one stands, whatever has become of it since. */
export async function writeOnce(
  memory: Memory,
  writer: Principal,
  request: Sanitized<Scope & NoteContent>,
  dryRun = false,
): Promise<{ note: Note; existed: boolean }> {
  const { tenant, text, fix, trigger } = request;
  // Keyed, as an id outlives its note in the audit and must not confirm a guess at the words.
  const words = (await memory.spaces.sanitizer(request)).hash(canonicalJson({ text, fix, trigger }));
  const id = `n_${hashKey(audienceKey(request), words).slice(0, 16)}`;
  return retryOnConflict(async () => {
    const earlier = await memory.notes.get(tenant, id);
    if (earlier) return { note: earlier.value, existed: true };
    return { note: await writeNote(memory, writer, request, { dryRun, id }), existed: false };
  });
}
