import { z } from 'zod';
import { SomniError } from '../../errors.js';
import type { Memory } from '../../memory.js';
import type { Note } from '../../notes/note.js';
import { readNote, requireRightTo } from '../../notes/read-note.js';
import { retryOnConflict } from '../../storage/retry.js';
import { authorOf, type Principal } from '../access.js';
import { reasonSchema } from '../audit/audit.js';
import { removesWords } from '../jobs/job.js';
import { openJobs } from '../jobs/job-store.js';
import { displaceSuccessor } from './displace.js';
import { countsAt, linksOf } from './links.js';
import { restsOnNothing } from './plan.js';
import { restore } from './restore.js';
import { sameContent, withMarksOf } from './reverse.js';
import { versionsOf } from './versions.js';

export const noteRollbackSchema = z.strictObject({
  version: z.int().positive().describe('The version that was read.'),
  to: z.int().positive().optional().describe('The version to restore. Default: the one before `version`.'),
  reason: reasonSchema,
});

/** Makes a new version that is a copy of an earlier one, with the present pin and risk. If the note already reads so, nothing changes. */
export function rollBackNote(
  memory: Memory,
  editor: Principal,
  id: string,
  { version, to = version - 1, reason: why }: z.infer<typeof noteRollbackSchema>,
): Promise<Note> {
  const { tenant } = editor;
  return retryOnConflict(async () => {
    const present = await readNote(memory, editor, id);
    const now = present.value;
    await requireChangeable(memory, editor, now, version);
    const [earlier] = await versionsOf(memory.table, tenant, [{ id, version: to }]);
    if (!earlier) throw noSuchVersion(now, to);
    const target = withMarksOf(now, earlier);
    if (sameContent(target, now)) return now;

    const links = await linksOf(memory.table, tenant, id);
    const counted = links.filter((link) => countsAt(link, to));
    // Erasure may have taken sessions that the old version counted.
    const content = {
      ...target,
      sources: links.length > 0 ? Math.min(target.sources, counted.length) : target.sources,
    };
    if (await restsOnNothing(memory, tenant, content)) {
      throw new SomniError('not_found', `to: all the evidence behind version ${to} has been erased`, 'to');
    }
    const words = why && (await memory.spaces.sanitizer({ tenant, space: now.space })).text(why);
    const reason = `Rolled back to version ${to}${words ? `: ${words}` : '.'}`;
    const restoration = {
      tenant,
      present,
      content,
      links,
      counted,
      model: now.model,
      author: authorOf(editor),
      reason,
    };
    const restored = await restore(memory, restoration, (writes) => memory.table.transact(writes));
    await displaceSuccessor(memory, tenant, now, restored);
    return restored;
  });
}

async function requireChangeable(memory: Memory, editor: Principal, note: Note, version: number): Promise<void> {
  requireRightTo(editor, note);
  if (note.version !== version) {
    throw new SomniError('version_conflict', `version: the note is now at version ${note.version}`, 'version');
  }
  // An old version may hold words that the job is about to take out of it.
  const jobs = await openJobs(memory.table, { tenant: editor.tenant, space: note.space });
  if (jobs.some(removesWords)) {
    throw new SomniError('busy', 'The space is being erased from or sanitized again. Try again when that has ended.');
  }
}

function noSuchVersion({ version }: Note, to: number): SomniError {
  if (to === 0)
    return new SomniError('invalid_request', 'to: the note has no earlier version. Revoke it instead', 'to');
  if (to > version) return new SomniError('invalid_request', `to: the note's latest version is ${version}`, 'to');
  return new SomniError('not_found', `to: version ${to} is no longer kept, as it was erased or grew too old`, 'to');
}
