import { notesOf, REVIEW_STATES, type Step } from '../../govern/review/review.js';
import { getReview, listReviews, removalsPartition, reviewPartition, STEP } from '../../govern/review/review-store.js';
import { retryOnConflict } from '../../storage/retry.js';
import { pagesOf } from '../../storage/rows.js';
import { noteRewriter } from './note-words.js';
import { rewriteAuditTexts } from './other-texts.js';
import { type Pass, rewriteRows, type Stage } from './pass.js';

/** A review holds copies of notes, which an approval would write back. */
export const rewriteReviews: Stage = async (pass, page) => {
  const { items, next } = await listReviews(pass.memory.table, pass.ref, { states: REVIEW_STATES }, page);
  let reviews = 0;
  for (const { id } of items) if ((await retryOnConflict(() => rewriteReview(pass, id))) > 0) reviews++;
  // A dream that gave way to this job has such copies too, of what it means to remove.
  if (next === null) await rewriteSteps(pass, removalsPartition(pass.ref), '');
  return { next, counts: { reviews } };
};

async function rewriteReview(pass: Pass, id: string): Promise<number> {
  const { memory, ref, sanitizer } = pass;
  const partition = reviewPartition(ref.tenant, id);
  let changed = (await rewriteAuditTexts(pass, partition)) + (await rewriteSteps(pass, partition, STEP));
  const head = await getReview(memory.table, ref.tenant, id);
  changed += await rewriteRows(pass, head ? [head] : [], (review) => {
    const { decided } = review;
    return decided?.reason ? { ...review, decided: { ...decided, reason: sanitizer.text(decided.reason) } } : review;
  });
  return changed;
}

async function rewriteSteps(pass: Pass, partition: string, prefix: string): Promise<number> {
  let changed = 0;
  for await (const rows of pagesOf<Step>(pass.memory.table, partition, prefix)) {
    changed += await rewriteRows(pass, rows, (step) => rewrittenStep(pass, step));
  }
  return changed;
}

async function rewrittenStep(pass: Pass, step: Step): Promise<Step> {
  const rewrite = await noteRewriter(pass, notesOf(step));
  const rewritten = (change: Step['changes'][0]): Step['changes'][0] => ({
    ...change,
    draft: rewrite(change.draft),
    base: change.base && rewrite(change.base),
    rival: change.rival && rewrite(change.rival),
  });
  const [first, ...others] = step.changes;
  return { ...step, changes: [rewritten(first), ...others.map(rewritten)] };
}
