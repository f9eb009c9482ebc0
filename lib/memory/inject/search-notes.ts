import { isDefined } from '../collections.js';
import type { Memory } from '../memory.js';
import { NOTE_KINDS, type Note } from '../notes/note.js';
import type { NoteFilter, NoteReach } from '../notes/note-store.js';
import type { Sanitized } from '../sanitize/evidence.js';
import { Attempts } from './attempts.js';
import { firstMatches } from './direct-matches.js';
import { offersOf } from './offers.js';
import { queryOf } from './query.js';

const MIN_DEPTH = 64;

/** The notes that bear on a query, best first. Only live notes are found. */
export async function searchNotes(
  memory: Memory,
  reach: NoteReach,
  query: Sanitized<string>,
  { statuses, kinds = NOTE_KINDS, tags }: NoteFilter,
  limit: number,
): Promise<Note[]> {
  const filter = { kinds, tags };
  const depth = Math.max(MIN_DEPTH, 2 * limit);
  const first = await firstMatches(
    memory,
    new Attempts(memory.logger),
    reach,
    queryOf(query, [], memory.clock.now()),
    filter,
    depth,
  );
  const { ranked } = await first.complete();
  return (await offersOf(memory.table, reach, filter, ranked))
    .map(({ note }) => note)
    .filter(isDefined)
    .filter(({ status }) => statuses.includes(status))
    .slice(0, limit);
}
