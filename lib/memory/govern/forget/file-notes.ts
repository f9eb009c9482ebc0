import { isDefined, unique } from '../../collections.js';
import { isLive, NOTE_STATUSES } from '../../notes/note.js';
import { statusList } from '../../notes/note-store.js';
import type { Key, Write } from '../../ports/table.js';
import { spaceKey } from '../../scope.js';
import { readPointers } from '../../storage/pointer-list.js';
import { retryOnConflict } from '../../storage/retry.js';
import { deleteWrite, firstOfEachKey } from '../../storage/rows.js';
import { linkQuotes, quotedSessions } from './evidence-links.js';
import { fateOf } from './fate.js';
import { agendaKey, type ForgetState } from './forget-store.js';
import type { Forgetting } from './forgetting.js';
import { trimVersions } from './history.js';
import { daysAfter, isArchived } from './lifetime.js';
import { type AgedNote, type Renewal, renewalKey, supportOf, withAges } from './renewal.js';
import { LAP_DAYS } from './retain-sessions.js';
import { changedKey, changedList } from './writes.js';

/** Each takes up to five writes of one transaction. */
export const NOTES_A_STEP = 18;

interface Filing {
  /** The rows of the agenda that led here. */
  readonly looked?: readonly Key[];
  readonly progress?: Partial<ForgetState>;
}

/** Files some of the notes that have changed. */
export async function fileChanged(run: Forgetting): Promise<boolean> {
  const rows = await readPointers<string>(run.memory.table, [changedList(run.ref)], { limit: NOTES_A_STEP });
  const ids = rows.map(({ value }) => value);
  if (ids.length > 0) await fileNotes(run, ids);
  return ids.length === NOTES_A_STEP;
}

/** Files some more notes of the census. */
export async function fileCensus(run: Forgetting): Promise<boolean> {
  const { filing } = run.state;
  if (filing === undefined) return false;
  const lists = NOTE_STATUSES.map((status) => statusList(spaceKey(run.ref), status));
  const range = { after: filing || undefined, limit: NOTES_A_STEP };
  const rows = await readPointers<{ id: string }>(run.memory.table, lists, range);
  const progress = { filing: rows[NOTES_A_STEP - 1]?.sort };
  await fileNotes(
    run,
    rows.map(({ value }) => value.id),
    { progress },
  );
  return progress.filing !== undefined;
}

/** Records each note's last support, puts it in the agenda at its next deadline, and keeps count of the live ones. */
export function fileNotes(run: Forgetting, ids: readonly string[], { looked, progress }: Filing = {}): Promise<void> {
  const { memory, ref, policy } = run;
  return retryOnConflict(async () => {
    // Read before the notes, so that a version that comes between fails the commit.
    const changed = (await memory.table.get(unique(ids).map((id) => changedKey(ref, id)))).filter(isDefined);
    const aged = await withAges(memory, ref.tenant, await memory.notes.getMany(ref.tenant, unique(ids)), policy);
    // What was looked at and is still due cannot be done now, and must not be looked at for ever.
    const notBefore = looked ? daysAfter(run.now + 1, 0) : 0;
    const filed = await Promise.all(
      aged.map(async (each) => ({ ...each, next: await nextRenewal(run, each, notBefore) })),
    );
    const writes = filed.flatMap(({ note: { id }, renewal, next }): Write[] => [
      { put: renewalKey(ref.tenant, id), value: next },
      ...(next.dueAt === undefined ? [] : [{ put: agendaKey(ref, next.dueAt, id), value: id }]),
      ...(renewal?.dueAt === undefined ? [] : [{ delete: agendaKey(ref, renewal.dueAt, id) }]),
    ]);
    const cleared = [
      ...changed.map(({ partition, sort, stamp }) => ({ delete: { partition, sort }, expect: stamp })),
      ...(looked ?? []).map(deleteWrite),
    ];
    const { census, live, swept, lapAt } = run.state;
    const counted = filed.filter(({ renewal }) => renewal?.live && renewal.census === census);
    const mayFreeSessions = swept !== undefined && changed.length + (ids.length - aged.length) > 0;
    await run.save(
      {
        live: live - counted.length + filed.filter(({ next }) => next.live).length,
        lapAt: lapAt ?? (mayFreeSessions ? daysAfter(run.now, LAP_DAYS) : undefined),
        ...progress,
      },
      firstOfEachKey([...writes, ...cleared]),
    );
  });
}

async function nextRenewal(run: Forgetting, aged: AgedNote, notBefore: number): Promise<Renewal> {
  const { note, renewal, renewedAt } = aged;
  const isNewVersion = renewal?.version !== note.version;
  if (isNewVersion) await linkQuotes(run.memory, run.ref.tenant, note);
  const next: Renewal = {
    at: renewedAt,
    version: note.version,
    support: supportOf(note),
    live: isLive(note),
    demoted: note.demoted,
    census: run.state.census,
    revives: (isArchived(note) && (renewal?.revives || (await hasLateSupport(run, aged)))) || undefined,
    trimmed: await trimVersions(run, note, renewal?.trimmed),
  };
  const { at } = fateOf({ ...aged, renewal: next }, run.policy, run.now);
  return { ...next, dueAt: Number.isFinite(at) ? Math.max(at, notBefore) : undefined };
}

/** The miners revive an archived note for later events. An old log that arrives only now is support all the same. */
async function hasLateSupport({ memory, ref }: Forgetting, { note, renewal }: AgedNote): Promise<boolean> {
  if (!renewal || renewal.live || renewal.support === supportOf(note)) return false;
  const supports = note.evidence.filter(({ stance }) => stance === 'for');
  const heads = await memory.sessions.getMany(quotedSessions(ref, supports));
  return heads.some(({ value }) => Date.parse(value.createdAt) >= renewal.at);
}
