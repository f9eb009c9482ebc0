import { randomBytes } from 'node:crypto';
import type { Write } from '../../ports/table.js';
import { createMasker } from '../../sanitize/masking/masker.js';
import { plural } from '../../text.js';
import { type AuditEntry, auditWrites } from '../audit/audit.js';
import { type ApiKey, holderKey, holderPartition } from './key-store.js';

/** A key belongs to no one space, so no space's policy or placeholders apply to its reasons. */
const masker = createMasker(randomBytes(32), { keep: [] });

export function maskOutsideSpaces(text: string): string {
  return masker.text(text);
}

/** The entry states the key's rights as they then stood. Its user and the reason are text that erasure can remove. */
export function keyAuditWrites(key: ApiKey, entry: AuditEntry, reason: string | undefined): Write[] {
  const { tenant, id, user } = key;
  const summary = [rightsOf(key), entry.summary].filter(Boolean).join(' ');
  const text = {
    partition: holderPartition(holderKey(tenant, user)),
    user,
    reason: reason && maskOutsideSpaces(reason),
  };
  return auditWrites({ tenant }, { ...entry, target: id, summary }, (user ?? reason) ? text : undefined);
}

function rightsOf({ role, spaces, user, expiresAt }: ApiKey): string {
  const where = spaces ? plural(spaces.length, 'space') : 'every space';
  const whose = user === undefined ? '' : ', as one user';
  return `Role ${role} in ${where}${whose}, ${expiresAt ? `until ${expiresAt}` : 'with no expiry'}.`;
}
