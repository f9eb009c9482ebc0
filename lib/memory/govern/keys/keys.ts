import { randomBytes, timingSafeEqual } from 'node:crypto';
import { SomniError } from '../../errors.js';
import { newId } from '../../ids.js';
import type { Memory } from '../../memory.js';
import { isoTime, SECOND } from '../../ports/clock.js';
import type { Row } from '../../ports/table.js';
import { type Page, type PageRequest, pageRows } from '../../storage/pointer-list.js';
import { retryOnConflict } from '../../storage/retry.js';
import { getRow } from '../../storage/rows.js';
import type { Principal } from '../access.js';
import { entryBy } from '../audit/audit.js';
import { keyAuditWrites } from './key-audit.js';
import type { KeyChange, KeyRequest, Rotation } from './key-requests.js';
import {
  type ApiKey,
  digestOf,
  type KeyLookup,
  keyDeletes,
  keyList,
  keyWrites,
  type ListedKey,
  listedKey,
  lookupKey,
} from './key-store.js';

/** The deployment's first key. It alone can act on other tenants' keys, which is how a tenant comes to be. */
const ROOT: Principal = { id: 'root', tenant: 'default', role: 'admin' };
const CHANGEABLE = ['role', 'name', 'spaces', 'expiresAt'] as const;

/** The secret is returned this once; only its hash is stored. */
export type IssuedKey = ApiKey & { key: string };

export function isRoot({ id }: Principal): boolean {
  return id === ROOT.id;
}

export function newSecret(): string {
  return `somni_${randomBytes(24).toString('hex')}`;
}

export async function authenticate(memory: Memory, secret: string, rootSecret: string): Promise<Principal> {
  const digest = digestOf(secret);
  if (timingSafeEqual(Buffer.from(digest), Buffer.from(digestOf(rootSecret)))) return ROOT;
  const key = (await getRow<KeyLookup>(memory.table, lookupKey(digest)))?.value;
  if (!key) throw new SomniError('unauthorized', 'The key is not known, or was revoked or rotated.');
  if (hasPassed(memory, key.expiresAt)) throw new SomniError('unauthorized', `The key expired at ${key.expiresAt}.`);
  if (key.isFormer && hasPassed(memory, key.graceEndsAt)) {
    throw new SomniError('unauthorized', `The key was rotated, and this secret stopped at ${key.graceEndsAt}.`);
  }
  return key;
}

export async function createKey(memory: Memory, creator: Principal, request: KeyRequest): Promise<IssuedKey> {
  const { reason, ...rights } = request;
  const tenant = managedTenant(creator, request.tenant);
  const entry = entryBy(memory, creator, 'key.create');
  const key: ApiKey = { id: newId('k'), ...rights, tenant, createdAt: entry.at };
  requireUnexpired(memory, key);
  const secret = newSecret();
  await memory.table.transact([
    ...keyWrites(undefined, { key, digest: digestOf(secret) }),
    ...keyAuditWrites(key, entry, reason),
  ]);
  return { ...key, key: secret };
}

export async function listKeys(
  memory: Memory,
  caller: Principal,
  request: PageRequest & { tenant?: string },
): Promise<Page<ApiKey>> {
  const partition = keyList(managedTenant(caller, request.tenant));
  const { items, next } = await pageRows<ListedKey>(memory.table, partition, {}, request);
  return { items: items.map(({ key }) => key), next };
}

/** A key's tenant and user never change: what it has done stays theirs. */
export async function changeKey(memory: Memory, caller: Principal, id: string, change: KeyChange): Promise<ApiKey> {
  const fields = CHANGEABLE.filter((field) => change[field] !== undefined);
  if (fields.length === 0) throw new SomniError('invalid_request', `Give one or more of ${CHANGEABLE.join(', ')}.`);
  return withKey(memory, caller, id, change.tenant, async (row) => {
    const key = { ...row.value.key, ...Object.fromEntries(fields.map((field) => [field, change[field] ?? undefined])) };
    const entry = { ...entryBy(memory, caller, 'key.change'), summary: `Set ${fields.join(', ')}.` };
    await memory.table.transact([
      ...keyWrites(row, { ...row.value, key }),
      ...keyAuditWrites(key, entry, change.reason),
    ]);
    return key;
  });
}

/** Gives a key a new secret. Its id and rights stay, and an earlier rotation's grace period ends. */
export function rotateKey(memory: Memory, caller: Principal, id: string, rotation: Rotation): Promise<IssuedKey> {
  return withKey(memory, caller, id, rotation.tenant, async (row) => {
    const before = row.value.key;
    const entry = entryBy(memory, caller, 'key.rotate');
    // A new expiry must neither revive the old secret nor lengthen its life.
    const oldEnd = before.expiresAt ? Date.parse(before.expiresAt) : Number.POSITIVE_INFINITY;
    const graceEnd = isoTime(Math.min(oldEnd, Date.parse(entry.at) + (rotation.graceSeconds ?? 0) * SECOND));
    const graceEndsAt = graceEnd > entry.at ? graceEnd : undefined;
    const expiresAt = rotation.expiresAt === undefined ? before.expiresAt : (rotation.expiresAt ?? undefined);
    const key: ApiKey = { ...before, expiresAt, rotatedAt: entry.at, graceEndsAt };
    requireUnexpired(memory, key);
    const secret = newSecret();
    const summary = graceEndsAt ? `The old secret works until ${graceEndsAt}.` : 'The old secret stopped.';
    await memory.table.transact([
      ...keyWrites(row, { key, digest: digestOf(secret), formerDigest: graceEndsAt && row.value.digest }),
      ...keyAuditWrites(key, { ...entry, summary }, rotation.reason),
    ]);
    return { ...key, key: secret };
  });
}

export function revokeKey(
  memory: Memory,
  caller: Principal,
  id: string,
  tenant?: string,
  reason?: string,
): Promise<ApiKey> {
  return withKey(memory, caller, id, tenant, async (row) => {
    const { key } = row.value;
    await memory.table.transact([
      ...keyDeletes(row),
      ...keyAuditWrites(key, entryBy(memory, caller, 'key.revoke'), reason),
    ]);
    return key;
  });
}

async function withKey<Result>(
  memory: Memory,
  caller: Principal,
  id: string,
  tenant: string | undefined,
  change: (row: Row<ListedKey>) => Promise<Result>,
): Promise<Result> {
  const place = listedKey(managedTenant(caller, tenant), id);
  return retryOnConflict(async () => {
    const row = await getRow<ListedKey>(memory.table, place);
    if (row) return change(row);
    const hint = id === ROOT.id ? ' The first admin key is a setting of the server, and is changed there.' : '';
    throw new SomniError('not_found', `There is no such key.${hint}`);
  });
}

function managedTenant(caller: Principal, tenant: string = caller.tenant): string {
  // Such a key could otherwise make one with wider rights than its own.
  if (caller.spaces || caller.user !== undefined) {
    throw new SomniError('forbidden', 'A key that is tied to spaces or to a user cannot manage keys.');
  }
  if (tenant !== caller.tenant && caller !== ROOT) {
    throw new SomniError('forbidden', "tenant: only the first admin key can manage another tenant's keys", 'tenant');
  }
  return tenant;
}

function hasPassed({ clock }: Memory, time: string | undefined): boolean {
  return time !== undefined && Date.parse(time) <= clock.now();
}

function requireUnexpired(memory: Memory, { expiresAt }: ApiKey): void {
  if (!hasPassed(memory, expiresAt)) return;
  throw new SomniError('invalid_request', `expiresAt: ${expiresAt} has passed; give a later time`, 'expiresAt');
}
