import pMap from 'p-map';
import type { SessionHead } from '../capture/session.js';
import { sessionPartition } from '../capture/session-store.js';
import type { Principal } from '../govern/access.js';
import type { Memory } from '../memory.js';
import { type Page, type PageRequest, pageRows } from '../storage/pointer-list.js';
import type { Note } from './note.js';
import { maySee } from './read-note.js';
import { uncountedSources } from './sources.js';

const READS_AT_ONCE = 16;

/** The notes of any status that count a session among their sources, or quote it. */
export async function notesOfSession(
  memory: Memory,
  caller: Principal,
  head: SessionHead,
  { limit, cursor }: PageRequest,
): Promise<Page<Note>> {
  const { table } = memory;
  // A link outlives a change that was never committed, or was rolled back.
  const restsOnIt = async ({ id, version, evidence }: Note): Promise<boolean> =>
    evidence.some(({ session, user }) => session === head.session && user === head.user) ||
    (await uncountedSources(table, { tenant: head.tenant, id, version }, [head.key])).length === 0;
  const items: Note[] = [];
  let next = cursor;
  do {
    const rest = { limit: limit - items.length, cursor: next };
    const links = await pageRows<string>(table, sessionPartition(head.key), { prefix: 'note#' }, rest);
    const notes = (await memory.notes.getMany(head.tenant, links.items)).filter((note) => maySee(caller, note));
    const counts = await pMap(notes, restsOnIt, { concurrency: READS_AT_ONCE });
    items.push(...notes.filter((_, n) => counts[n]));
    next = links.next ?? undefined;
  } while (next !== undefined && items.length < limit);
  return { items, next: next ?? null };
}
