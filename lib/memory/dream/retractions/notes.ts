import { chunks, unique, uniqueBy } from '../../collections.js';
import { Attempts } from '../../inject/attempts.js';
import type { Payload } from '../../inject/documents.js';
import { canBeWithdrawn } from '../../inject/withdrawals/of-notes.js';
import type { Memory } from '../../memory.js';
import { isLive, LIVE_STATUSES, type Note } from '../../notes/note.js';
import { notesCiting } from '../../notes/sources.js';
import { MAX_SEARCH_TERMS } from '../../ports/search-index.js';
import { audienceKey, type Scope } from '../../scope.js';
import type { Replay } from '../replay.js';
import type { Spoken } from './spoken.js';

const KINDS = ['fact', 'preference'] as const;
/** The index may lag, so this many of the latest notes are read from the table. */
const LATEST_NOTES = 200;
const NOTES_A_SESSION = 200;
const HITS_A_RETRACTION = 20;
const SEARCHES_AT_ONCE = 8;

/** The user's own notes that these sessions speak of. */
export async function notesLearnedFrom(memory: Memory, scope: Scope, replays: readonly Replay[]): Promise<Note[]> {
  const ids: string[] = [];
  for (const { head } of replays) ids.push(...(await notesCiting(memory.table, head.key, NOTES_A_SESSION)));
  return ownNotes(scope, await memory.notes.getMany(scope.tenant, unique(ids)));
}

/** The user's own notes that may be withdrawn: those just learned, the latest, and those that a retraction names. */
export async function notesAtStake(
  memory: Memory,
  scope: Scope,
  learned: readonly Note[],
  retractions: readonly Spoken[],
): Promise<Note[]> {
  const latest = await memory.notes.list(scope, { statuses: LIVE_STATUSES, kinds: KINDS }, { limit: LATEST_NOTES });
  const named = latest.next === null ? [] : await notesNamedBy(memory, scope, retractions);
  return ownNotes(
    scope,
    uniqueBy([...learned, ...latest.items, ...named], ({ id }) => id),
  );
}

async function notesNamedBy(memory: Memory, scope: Scope, retractions: readonly Spoken[]): Promise<Note[]> {
  const filter = { within: { audiences: [audienceKey(scope)] }, kinds: KINDS };
  const search = async ({ withdrawal: { thing, context } }: Spoken): Promise<string[]> => {
    const terms = unique([...thing, ...context]).slice(0, MAX_SEARCH_TERMS);
    const { ids } = await memory.index.byTerms(filter, terms, HITS_A_RETRACTION);
    const found = ids.length > 0 ? await memory.index.get<Payload>(filter, ids) : [];
    return found.flatMap(({ document: { payload } }) => (payload.type === 'note' ? payload.note : []));
  };
  const attempts = new Attempts(memory.logger);
  const ids: string[] = [];
  for (const some of chunks(retractions, SEARCHES_AT_ONCE)) {
    const found = await attempts.run('withdrawn notes', () => Promise.all(some.map(search)));
    if (!found) break;
    ids.push(...found.flat());
  }
  return memory.notes.getMany(scope.tenant, unique(ids));
}

function ownNotes({ space, user }: Scope, notes: readonly Note[]): Note[] {
  return notes.filter((note) => note.space === space && note.user === user && isLive(note) && canBeWithdrawn(note));
}
