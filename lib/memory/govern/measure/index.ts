import type { Journal } from '../../dream/journal.js';
import type { Memory } from '../../memory.js';
import { getRow } from '../../storage/rows.js';
import { measureBacklog } from './backlog.js';
import { type Census, censusStep, isComplete } from './census.js';
import { takeSnapshot } from './snapshot.js';
import { dayOf, measureKey } from './store.js';

/** From each of a list's four partitions, so one dream counts about 40,000 notes of each status. */
const POINTERS_A_DREAM = 10_000;

/** Records how the notes stand at the end of a dream. A day keeps its last record. */
export async function measureNotes(memory: Memory, journal: Journal, pointers = POINTERS_A_DREAM): Promise<void> {
  await measureBacklog(memory, journal);
  const { ref } = journal;
  const key = measureKey(ref, 'census');
  const census = await censusStep(memory.table, ref, pointers, (await getRow<Census>(memory.table, key))?.value);
  if (!isComplete(census)) return journal.commit(journal.dream, [{ put: key, value: census }]);
  const snapshot = await takeSnapshot(memory, ref, census);
  const put = measureKey(ref, `notes#${dayOf(Date.parse(snapshot.at))}`);
  await journal.commit(journal.dream, [{ put, value: snapshot }, { delete: key }]);
}
