import { spaceTextPartition } from '../../govern/audit/audit.js';
import { dropPreviewDiffs } from '../../govern/undo/erase.js';
import type { Scratchpad } from '../../inject/scratchpad.js';
import { type CountedVote, voteList } from '../../notes/vote.js';
import { keyOf } from '../../ports/table.js';
import { readPointers } from '../../storage/pointer-list.js';
import { retryOnConflict, unlessConflict } from '../../storage/retry.js';
import { getRow, pagesOf } from '../../storage/rows.js';
import { differs, type Pass, rewriteRows, type Stage } from './pass.js';

/** The reasons that people gave for what they did to the subject of this partition. */
export function rewriteAuditTexts(pass: Pass, partition: string): Promise<number> {
  return retryOnConflict(async () => {
    let changed = 0;
    for await (const rows of pagesOf<{ reason?: string }>(pass.memory.table, partition, 'audit#')) {
      changed += await rewriteRows(pass, rows, (text) => ({
        ...text,
        reason: text.reason && pass.sanitizer.text(text.reason),
      }));
    }
    return changed;
  });
}

export const rewriteSpaceTexts: Stage = async (pass) => {
  if (!pass.dryRun) await dropPreviewDiffs(pass.memory, pass.ref);
  return { next: null, counts: { otherTexts: await rewriteAuditTexts(pass, spaceTextPartition(pass.ref)) } };
};

export const rewriteVotes: Stage = (pass, { limit, cursor }) =>
  retryOnConflict(async () => {
    const rows = await readPointers<CountedVote>(pass.memory.table, [voteList(pass.ref)], { limit, after: cursor });
    const otherTexts = await rewriteRows(pass, rows, (vote) => ({
      ...vote,
      text: vote.text && pass.sanitizer.text(vote.text),
    }));
    return { next: rows[limit - 1]?.sort ?? null, counts: { otherTexts } };
  });

export const rewriteScratchpads: Stage = async (pass, page) => {
  const { items, next } = await pass.memory.scratchpads.list({ ...pass.ref, everyUser: true }, page);
  let scratchpads = 0;
  for (const scratchpad of items) if (await rewriteScratchpad(pass, scratchpad)) scratchpads++;
  return { next, counts: { scratchpads } };
};

/** One that its agent has written since it was listed has met today's rules already. */
async function rewriteScratchpad({ memory, ref, sanitizer, dryRun }: Pass, before: Scratchpad): Promise<boolean> {
  const { goal, done, next, values } = before;
  const after = { ...before, ...sanitizer.request({}, { goal, done, next, values }) };
  if (!differs(before, after)) return false;
  const [write] = memory.scratchpads.writes({ ...ref, user: before.user }, after);
  if (dryRun || !write) return true;
  const row = await getRow<Scratchpad>(memory.table, keyOf(write));
  if (row && !differs(row.value, before))
    await unlessConflict(memory.table.transact([{ ...write, expect: row.stamp }]));
  return true;
}
