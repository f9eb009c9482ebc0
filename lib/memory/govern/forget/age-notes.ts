import { isDefined, unique } from '../../collections.js';
import type { Note } from '../../notes/note.js';
import { noteHeadKey } from '../../notes/note-store.js';
import { DAY } from '../../ports/clock.js';
import type { Row } from '../../ports/table.js';
import { unlessConflict } from '../../storage/retry.js';
import { plural } from '../../text.js';
import { archived, unarchived } from './archive.js';
import { discardNote } from './discard-note.js';
import { type Fate, fateOf } from './fate.js';
import { fileNotes, NOTES_A_STEP } from './file-notes.js';
import { readAgenda, timeOf } from './forget-store.js';
import type { Forgetting } from './forgetting.js';
import { withAges } from './renewal.js';

/** Demotes, archives or deletes some of the notes whose time has come. */
export async function ageNotes(run: Forgetting): Promise<boolean> {
  const { memory, ref, policy, now } = run;
  const due = (await readAgenda(memory.table, ref, NOTES_A_STEP)).filter((row) => timeOf(row) <= now);
  if (due.length === 0) return false;
  const ids = unique(due.map(({ value }) => value));
  const rows = (await memory.table.get<Note>(ids.map((id) => noteHeadKey(ref.tenant, id)))).filter(isDefined);
  const notes = rows.map(({ value }) => value);
  for (const [n, aged] of (await withAges(memory, ref.tenant, notes, policy)).entries()) {
    const { step, at } = fateOf(aged, policy, now);
    const before = rows[n];
    // A version that is not filed yet may be support, which the next one would hide.
    if (!before || at > now || aged.renewal?.version !== aged.note.version) continue;
    // A conflict means that someone has just changed it.
    await unlessConflict(take(run, step, before, Math.floor((now - aged.since) / DAY)));
  }
  await fileNotes(run, ids, { looked: due });
  return due.length === NOTES_A_STEP;
}

async function take(run: Forgetting, step: Fate['step'], before: Row<Note>, idleDays: number): Promise<void> {
  const { memory, journal, ref } = run;
  const note = before.value;
  const idle = `Neither supported nor used for ${plural(idleDays, 'day')}.`;
  if (step === 'delete') {
    if (run.mayDelete) await discardNote(run, before);
  } else if (step === 'archive') {
    await journal.commitChanges([{ ...archived(note, run.now, `Archived. ${idle}`), before }]);
  } else if (step === 'revive') {
    const { draft, writes } = await unarchived(memory, ref.tenant, note, 'A session that arrived since supports it.');
    await journal.commitChanges([{ type: 'promote', draft, before }], writes);
  } else {
    const demoted = step === 'demote' || undefined;
    const reason = demoted ? `Ranked lower. ${idle}` : 'It no longer counts as unused.';
    await journal.commitChanges([{ type: step, draft: { ...note, demoted, reason }, before }]);
  }
}
