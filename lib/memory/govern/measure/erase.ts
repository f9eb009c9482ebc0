import type { Memory } from '../../memory.js';
import { deletePointers } from '../../storage/pointer-list.js';
import { deleteKeys, getRow } from '../../storage/rows.js';
import { type Erased, type Eraser, isWholeSpace } from '../erase/target.js';
import { type Ledger, ledgerKey, measureKey, measureList, type Sighting, sightingKey, sightingList } from './store.js';
import { markOf } from './tally.js';

/** The days' sums name no one, so they stay unless the whole space goes. */
export const eraseMeasures: Eraser = async (memory, target) => {
  if (target.session) await eraseSightings(memory, target, target.session);
  else await deletePointers(memory.table, [sightingList(target)], target.audience && `${target.audience}#`);
  // A census that is under way holds notes' ids.
  await deleteKeys(memory.table, [measureKey(target, 'census')]);
  if (!isWholeSpace(target)) return;
  memory.uses.injections.drop(target);
  await deletePointers(memory.table, [measureList(target)]);
};

async function eraseSightings(memory: Memory, target: Erased, session: string): Promise<void> {
  const head = (await memory.sessions.get(session))?.value;
  const firsts = (await getRow<Ledger>(memory.table, ledgerKey(session)))?.value.firsts ?? [];
  if (!head || firsts.length === 0) return;
  const { hash } = await memory.spaces.sanitizer(target);
  const rows = await memory.table.get<Sighting>(firsts.map((signature) => sightingKey(head, signature)));
  const own = firsts.filter((signature, n) => rows[n]?.value.by === markOf(hash, head, signature));
  await deleteKeys(
    memory.table,
    own.map((signature) => sightingKey(head, signature)),
  );
}
