import type { ApiKey } from '../../memory/govern/keys/key-store.js';
import type { Line } from '../terminal.js';
import { table } from './layout.js';
import { minuteOf } from './words.js';

export function keyTable(keys: readonly ApiKey[]): Line[] {
  const rows = keys.map((key) => {
    const { id, name = '-', role, spaces = ['(all)'], user = '-', createdAt } = key;
    return [id, name, role, spaces.join(', '), user, minuteOf(createdAt), lifeOf(key)];
  });
  return table(['KEY', 'NAME', 'ROLE', 'SPACES', 'USER', 'CREATED (UTC)', 'EXPIRES (UTC)'], rows);
}

function lifeOf({ expiresAt, graceEndsAt }: ApiKey): string {
  const now = new Date().toISOString();
  if (expiresAt && expiresAt <= now) return `${minuteOf(expiresAt)} (expired)`;
  const grace = graceEndsAt && graceEndsAt > now ? ` (old secret: ${minuteOf(graceEndsAt)})` : '';
  return (expiresAt ? minuteOf(expiresAt) : 'never') + grace;
}
