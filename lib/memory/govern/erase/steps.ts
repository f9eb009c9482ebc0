import pMap from 'p-map';
import { destroySealingKey } from '../../capture/seal.js';
import { sessionPartition } from '../../capture/session-store.js';
import { spendPartition } from '../../dream/reason/spend.js';
import { indexEntries } from '../../inject/indexer.js';
import { spaceKey } from '../../scope.js';
import { deletePartition } from '../../storage/rows.js';
import { eraseForgetting } from '../forget/erase.js';
import { eraseMeasures } from '../measure/erase.js';
import { eraseReviews } from '../review/erase.js';
import { eraseTrials } from '../rollout/erase.js';
import { erasePreviews } from '../undo/erase.js';
import { deleteSession, passagesOf } from './delete-session.js';
import { eraseAuditText } from './erase-access.js';
import { eraseDiffs } from './erase-diffs.js';
import { eraseEveryNote, eraseMarkedNotes } from './erase-notes.js';
import { eraseScratchpads, eraseUses } from './erase-records.js';
import { eraseVotes } from './erase-votes.js';
import { fenceAround } from './fence.js';
import { markLinkedNotes, markOtherNotes } from './find-notes.js';
import { PAGE, type Step, sessionsOf } from './step.js';
import { clearStraggler, predates } from './stragglers.js';
import type { Erased, Eraser } from './target.js';

const SESSIONS_AT_ONCE = 8;

/** A feature that keeps rows outside the partitions of notes and sessions registers here. */
const ERASERS: readonly Eraser[] = [
  eraseReviews,
  erasePreviews,
  eraseTrials,
  eraseMeasures,
  eraseForgetting,
  eraseAuditText,
];

/** First of all, so that the raw log is unreadable, and the sanitizer adds nothing while the rest goes. */
const destroyKeys: Step = async ({ memory, target }, cursor) => {
  const { items, next } = await sessionsOf(memory, target, { limit: PAGE, cursor });
  await pMap(items, ({ key }) => destroySealingKey(memory.sealingKeys, key), { concurrency: SESSIONS_AT_ONCE });
  return { next };
};

const eraseFeatures: Step = async (sweep) => {
  for (const erase of ERASERS) await erase(sweep.memory, sweep.target, await sweep.marked(), sweep.count);
  return {};
};

const eraseSessions: Step = async ({ memory, target, count }) => {
  const { items, next } = await sessionsOf(memory, target, { limit: PAGE });
  await count({ sessions: items.map(({ key }) => key) });
  await pMap(items, (head) => deleteSession(memory, head), { concurrency: SESSIONS_AT_ONCE });
  if (target.session) {
    await deletePartition(memory.table, sessionPartition(target.session), ({ sort }) => !sort.startsWith('record#'));
    await indexEntries(memory, items.map(passagesOf));
  }
  return { next };
};

const eraseIndex: Step = async ({ memory, target }) => {
  if (!target.session)
    await memory.index.purge(target.audience ? { audience: target.audience } : { space: spaceKey(target) });
  return {};
};

const eraseSpace: Step = async ({ memory, target }) => {
  await deletePartition(memory.table, spendPartition(target));
  await memory.spaces.delete(target);
  return {};
};

/** Runs once the fence is closed, when new logs may already have come. */
export const eraseStragglers: Step = async ({ memory, target }, cursor) => {
  const { items, next } = await sessionsOf(memory, target, { limit: PAGE, cursor });
  for (const head of items) {
    const { at } = await fenceAround(memory.table, head);
    if (predates(head, at)) await clearStraggler(memory, head, at);
  }
  return { next };
};

const OF_A_SPACE = {
  destroyKeys,
  eraseFeatures,
  eraseVotes,
  eraseEveryNote,
  eraseDiffs,
  eraseUses,
  eraseScratchpads,
  eraseSessions,
  eraseIndex,
  eraseSpace,
};
const OF_A_PERSON = {
  destroyKeys,
  markLinkedNotes,
  markOtherNotes,
  eraseFeatures,
  eraseMarkedNotes,
  eraseVotes,
  eraseDiffs,
  eraseUses,
  eraseScratchpads,
  eraseSessions,
  eraseIndex,
};

/** In order, and by the names that a stored job goes on from. */
export function stepsFor(target: Erased): Record<string, Step> {
  return target.audience ? OF_A_PERSON : OF_A_SPACE;
}
