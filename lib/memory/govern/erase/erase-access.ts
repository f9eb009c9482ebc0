import type { Memory } from '../../memory.js';
import { isoTime } from '../../ports/clock.js';
import type { Table } from '../../ports/table.js';
import { retryOnConflict } from '../../storage/retry.js';
import { deletePartition, getRow, queryAll } from '../../storage/rows.js';
import { auditWrites, spaceTextPartition } from '../audit/audit.js';
import { holderKey, holderPartition, keyDeletes, keyList, type ListedKey, listedKey } from '../keys/key-store.js';
import { type Eraser, isWholeSpace } from './target.js';

/** The entries themselves stay. */
export const eraseAuditText: Eraser = async ({ table }, target) => {
  if (isWholeSpace(target)) await deletePartition(table, spaceTextPartition(target));
};

/** The ids of the keys that are tied to the user with this `holderKey`. */
export async function keysHeldBy(table: Table, tenant: string, holder: string): Promise<string[]> {
  const keys = (await queryAll<ListedKey>(table, keyList(tenant))).map(({ value }) => value.key);
  return keys.filter(({ user }) => user !== undefined && holderKey(tenant, user) === holder).map(({ id }) => id);
}

/** Revokes those keys, and forgets whose they were. Safe to repeat. */
export async function eraseKeys(
  { table, clock }: Memory,
  tenant: string,
  holder: string,
  author: string,
): Promise<void> {
  for (const id of await keysHeldBy(table, tenant, holder)) {
    await retryOnConflict(async () => {
      const row = await getRow<ListedKey>(table, listedKey(tenant, id));
      const entry = {
        action: 'key.revoke',
        author,
        at: isoTime(clock.now()),
        target: id,
        summary: 'Its user was erased.',
      };
      if (row) await table.transact([...keyDeletes(row), ...auditWrites({ tenant }, entry)]);
    });
  }
  await deletePartition(table, holderPartition(holder));
}
