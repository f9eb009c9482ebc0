import pMap from 'p-map';
import { unique } from '../../collections.js';
import { readWindow } from '../../dream/window.js';
import type { Memory } from '../../memory.js';
import { NOTE_STATUSES, type Note } from '../../notes/note.js';
import { notePartition, statusList } from '../../notes/note-store.js';
import { notesCiting } from '../../notes/sources.js';
import { audienceKey, sessionKey, tenantAudience } from '../../scope.js';
import { type Page, type PageRequest, pagePointers } from '../../storage/pointer-list.js';
import { queryAll } from '../../storage/rows.js';
import { redactNote, redactor, saysTheSame, termsOfSessions } from './erased-words.js';
import { PAGE, type Step, type Sweep } from './step.js';
import { covers } from './target.js';

const READS_AT_ONCE = 8;
/** More than any session has. */
const MAX_LINKS = 100_000;
const windows = new WeakMap<Sweep, Map<string, Promise<Set<string>>>>();

/** Notes of any status, by the `audienceKey` or `spaceKey` of their lists. */
export async function notesOf(
  memory: Memory,
  tenant: string,
  owners: readonly string[],
  request: PageRequest,
): Promise<Page<Note>> {
  const lists = unique(owners).flatMap((owner) => NOTE_STATUSES.map((status) => statusList(owner, status)));
  const { items, next } = await pagePointers<Pick<Note, 'id'>>(memory.table, lists, request);
  return {
    items: await memory.notes.getMany(
      tenant,
      items.map(({ id }) => id),
    ),
    next,
  };
}

export const markLinkedNotes: Step = async (sweep) => {
  // One at a time, as two sessions may mark the same note.
  for (const key of (await sweep.sessions()).keys()) {
    await sweep.mark(await notesCiting(sweep.memory.table, key, MAX_LINKS));
  }
  return {};
};

/** Not every quote has a link, so the notes that could hold one are read: the user's own, and the shared ones. */
export const markOtherNotes: Step = async (sweep, cursor) => {
  const { memory, target } = sweep;
  const { tenant, space } = target;
  const owners = [audienceKey({ tenant, space }), tenantAudience(tenant), target.audience ?? []].flat();
  const { items, next } = await notesOf(memory, tenant, owners, { limit: PAGE, cursor });
  const own = items.filter((note) => note.space === space);
  const touched = await pMap(own, (note) => isTouched(sweep, note), { concurrency: READS_AT_ONCE });
  await sweep.mark(own.filter((_, n) => touched[n]).map(({ id }) => id));
  return { next };
};

async function isTouched(sweep: Sweep, note: Note): Promise<boolean> {
  const { memory, target } = sweep;
  const cites = ({ evidence }: Note): boolean => evidence.some((citation) => covers(target, citation));
  if (covers(target, note) || cites(note)) return true;
  const rows =
    note.version > 1 ? await queryAll<Note>(memory.table, notePartition(target.tenant, note.id), 'version#') : [];
  const versions = [note, ...rows.map(({ value }) => value)];
  if (versions.some(cites)) return true;
  if (!note.trigger || note.sources === 0 || note.model) return false;
  // A miner may take a pitfall's fix from any recent session that called the tool, and does not quote that one.
  const { tool } = note.trigger;
  if (![...(await sweep.sessions()).values()].some(({ tools }) => tools.includes(tool))) return false;
  const redact = redactor(await sweep.terms(), await termsOfWindow(sweep, tool), await termsOfSources(sweep, note));
  return versions.some((version) => !saysTheSame(version, redactNote(version, redact)));
}

/** The words of the other recent sessions that called a tool. */
export function termsOfWindow(sweep: Sweep, tool: string): Promise<Set<string>> {
  const read = async (): Promise<Set<string>> => {
    const erased = await sweep.sessions();
    const replays = await readWindow(sweep.memory, sweep.target, [tool], ({ key }) => !erased.has(key));
    return termsOfSessions(
      sweep.memory,
      replays.map(({ head }) => head),
    );
  };
  const byTool = windows.get(sweep) ?? new Map<string, Promise<Set<string>>>();
  const terms = byTool.get(tool) ?? read();
  windows.set(sweep, byTool.set(tool, terms));
  return terms;
}

/** The words of the other sessions that a note quotes. */
export async function termsOfSources(
  { memory, target }: Sweep,
  { evidence }: Note,
  more: readonly string[] = [],
): Promise<Set<string>> {
  const quoted = evidence
    .filter((citation) => !covers(target, citation))
    .map(({ user, session }) => sessionKey({ ...target, user, session }));
  const rows = await memory.sessions.getMany(unique([...quoted, ...more]));
  return termsOfSessions(
    memory,
    rows.map(({ value }) => value),
  );
}
