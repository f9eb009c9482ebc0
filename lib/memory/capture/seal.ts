import { randomUUID } from 'node:crypto';
import type { RawRecord } from '../ports/raw-log.js';
import type { Key, Table } from '../ports/table.js';
import type { SessionRef } from '../scope.js';
import { sessionKey } from '../scope.js';
import { retryOnConflict, unlessConflict } from '../storage/retry.js';
import { getRow } from '../storage/rows.js';
import { decrypt, encrypt, newCipherKey } from './cipher.js';

export interface Unsealed {
  readonly ref: SessionRef;
  /** One request's logs of this session, as they were sent. */
  readonly sent: readonly unknown[];
}

function sealingKeyOf(session: string): Key {
  return { partition: `sealing#${session}`, sort: 'key' };
}

/** A key that was made after an erasure says when that ended. */
type StoredKey = string | { readonly key: string; readonly erasedAt: number };

function partsOf(stored: StoredKey): Exclude<StoredKey, string> {
  return typeof stored === 'string' ? { key: stored, erasedAt: 0 } : stored;
}

/** A key from before the erasure is replaced, so that a log which slipped past it shares none with a later one. */
function keyAfter(keys: Table, session: string, erasedAt: number): Promise<string> {
  return retryOnConflict(async () => {
    const row = await getRow<StoredKey>(keys, sealingKeyOf(session));
    if (row && partsOf(row.value).erasedAt >= erasedAt) return partsOf(row.value).key;
    const key = newCipherKey();
    const value: StoredKey = erasedAt > 0 ? { key, erasedAt } : key;
    await keys.transact([{ put: sealingKeyOf(session), value, expect: row?.stamp ?? null }]);
    return key;
  });
}

/** @param erasedAt Spares a key that was made after that erasure. */
export async function destroySealingKey(
  keys: Table,
  session: string,
  erasedAt = Number.POSITIVE_INFINITY,
): Promise<void> {
  const row = await getRow<StoredKey>(keys, sealingKeyOf(session));
  if (!row || partsOf(row.value).erasedAt >= erasedAt) return;
  await unlessConflict(keys.transact([{ delete: sealingKeyOf(session), expect: row.stamp }]));
}

/** Each session has its own key, so that destroying it erases the session from a log that is never rewritten. */
export async function seal(keys: Table, content: Unsealed, receivedAt: number, erasedAt = 0): Promise<RawRecord> {
  const session = sessionKey(content.ref);
  const key = await keyAfter(keys, session, erasedAt);
  return { id: randomUUID(), sessionKey: session, receivedAt, sealed: encrypt(key, content) };
}

/** Gives nothing when the key that sealed it is gone. */
export async function unseal(keys: Table, record: RawRecord): Promise<Unsealed | undefined> {
  const row = await getRow<StoredKey>(keys, sealingKeyOf(record.sessionKey));
  const { key, erasedAt } = partsOf(row?.value ?? '');
  if (!key || (erasedAt > 0 && record.receivedAt <= erasedAt)) return undefined;
  return decrypt(key, record.sealed);
}
