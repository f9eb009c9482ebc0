import { spaceKey } from '../../scope.js';
import { deletePointers } from '../../storage/pointer-list.js';
import { deletePartition } from '../../storage/rows.js';
import { type Eraser, isWholeSpace } from '../erase/target.js';
import { setAlarm } from './alarms.js';
import { agendaList, forgetPartition } from './forget-store.js';
import { changedList, shortTermList } from './writes.js';

/** These rows hold only hashes, times and counts. A note's are dropped when it is next looked for and not found. */
export const eraseForgetting: Eraser = async (memory, target) => {
  if (!isWholeSpace(target)) return;
  const { table } = memory;
  await deletePointers(table, [changedList(target), agendaList(target), shortTermList(target)]);
  await setAlarm(memory, target, Infinity);
  await deletePartition(table, forgetPartition(spaceKey(target)));
};
