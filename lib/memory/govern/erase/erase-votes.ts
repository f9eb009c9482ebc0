import { isLive, type Note } from '../../notes/note.js';
import { notePartition, versionKey } from '../../notes/note-store.js';
import { type CountedVote, voteList } from '../../notes/vote.js';
import type { Row } from '../../ports/table.js';
import { readPointers } from '../../storage/pointer-list.js';
import { retryOnConflict } from '../../storage/retry.js';
import { deleteKeys, getRow } from '../../storage/rows.js';
import { commitVersion } from './new-version.js';
import { liveStanding, standingAgain, withoutTests } from './rejudge.js';
import { PAGE, type Step, type Sweep } from './step.js';

/** Takes back the erased feedback. Its words are in the vote, and may be in the reason of the version that counted it. */
export const eraseVotes: Step = async (sweep, after) => {
  const { memory, target } = sweep;
  const rows = await readPointers<CountedVote>(memory.table, [voteList(target)], {
    prefix: target.audience,
    after,
    limit: PAGE,
  });
  const [head] = target.session ? (await sweep.sessions()).values() : [];
  const erased = rows.filter(({ value }) => !target.session || (head !== undefined && value.session === head.session));
  await sweep.count({ votes: erased.map(({ sort }) => sort) });
  if (target.audience) for (const row of erased) await retryOnConflict(() => takeBack(sweep, row));
  else await deleteKeys(memory.table, erased);
  return { next: rows.length < PAGE ? undefined : rows.at(-1)?.sort };
};

async function takeBack(sweep: Sweep, { partition, sort, value: vote }: Row<CountedVote>): Promise<void> {
  const { memory, target } = sweep;
  const before = await memory.notes.get(target.tenant, vote.note);
  if (!before) return deleteKeys(memory.table, [{ partition, sort }]);
  const own = notePartition(target.tenant, vote.note);
  const countingKey = versionKey(target.tenant, vote.note, vote.version);
  const counting = (await getRow<Note>(memory.table, countingKey))?.value;
  const note = before.value;
  const reason = 'Judged again, as feedback on it was erased.';
  const left = { ...withoutTests(note, Number(vote.helpful), Number(!vote.helpful)), reason };
  const wasDisputedByIt = note.status === 'disputed' && !vote.helpful && counting?.updatedAt === note.validTo;
  const judged = isLive(note) ? { ...left, ...liveStanding(left) } : left;
  await commitVersion(sweep, before, wasDisputedByIt ? standingAgain(left, reason) : judged, [
    { delete: { partition, sort } },
    { delete: { partition: own, sort: `dissent#${target.audience}` } },
    ...(counting ? [{ put: countingKey, value: { ...counting, reason: 'Feedback, since erased.' } }] : []),
  ]);
}
