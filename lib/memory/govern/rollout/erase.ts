import { deletePointers } from '../../storage/pointer-list.js';
import { type Eraser, isWholeSpace } from '../erase/target.js';
import { dueList, trialList } from './trial-store.js';

/** Only the space's two lists lie outside the partitions of notes and sessions, and they hold nothing of a user. */
export const eraseTrials: Eraser = async ({ table }, target) => {
  if (!isWholeSpace(target)) return;
  await deletePointers(table, [trialList(target), dueList(target)]);
};
