import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { RawRecord } from '../ports/raw-log.js';
import type { Key, Table } from '../ports/table.js';
import type { SessionRef } from '../scope.js';
import { sessionKey } from '../scope.js';
import { retryOnConflict, unlessConflict } from '../storage/retry.js';
import { getRow } from '../storage/rows.js';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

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
    const key = randomBytes(32).toString('base64');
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

/** The key and the result are in base64. */
export function encrypt(key: string, content: unknown): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'base64'), nonce);
  const body = Buffer.concat([cipher.update(gzipSync(JSON.stringify(content))), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
}

export function decrypt<Content>(key: string, sealed: string): Content {
  const bytes = Buffer.from(sealed, 'base64');
  const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'base64'), bytes.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
  const packed = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]);
  return JSON.parse(gunzipSync(packed).toString());
}
