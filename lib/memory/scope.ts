import { hash } from 'node:crypto';
import { z } from 'zod';

export const DEFAULT_SPACE = 'default';
export const MAX_ID_CHARACTERS = 200;
export const MAX_TAGS = 32;

/** An opaque id. Characters are counted as code points. */
export const idSchema = z
  .string()
  .min(1, 'must not be empty')
  .refine((id) => id.length <= 2 * MAX_ID_CHARACTERS && [...id].length <= MAX_ID_CHARACTERS, {
    message: `must be at most ${MAX_ID_CHARACTERS} characters`,
  });

export const tagsSchema = z.array(idSchema).max(MAX_TAGS);

export interface SpaceRef {
  readonly tenant: string;
  readonly space: string;
}

/** Whose data it is, or who is asking. No user means the space itself, never any user. */
export interface Scope extends SpaceRef {
  readonly user?: string;
}

export interface SessionRef extends Scope {
  readonly session: string;
}

/** Ids reach storage only as hashes: of one length, with nothing to escape, and showing no one's name. */
export function hashKey(...parts: readonly (string | undefined)[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

export function spaceKey({ tenant, space }: SpaceRef): string {
  return hashKey('space', tenant, space);
}

/** Names those who may read a thing: one user of a space, or with no user, everyone in it. */
export function audienceKey({ tenant, space, user }: Scope): string {
  return hashKey('audience', tenant, space, user);
}

/** Names everyone in every space of a tenant. */
export function tenantAudience(tenant: string): string {
  return hashKey('tenant', tenant);
}

/** Those who may read a note. It never changes: a wider note is a new note. */
export function noteAudience(tenant: string, note: Omit<Scope, 'tenant'> & { readonly visibility: string }): string {
  return note.visibility === 'tenant' ? tenantAudience(tenant) : audienceKey({ ...note, tenant });
}

export function sessionKey({ tenant, space, user, session }: SessionRef): string {
  return hashKey('session', tenant, space, user, session);
}

export interface Reader extends Scope {
  /** Whether the tenant's notes count too. They do for an agent, and not for a dream, which must leave them alone. */
  readonly withTenant?: boolean;
}

/** The audiences that a reader belongs to: the space's, and their own. */
export function audiencesOf({ tenant, space, user, withTenant }: Reader): string[] {
  return [
    audienceKey({ tenant, space }),
    ...(user === undefined ? [] : [audienceKey({ tenant, space, user })]),
    ...(withTenant ? [tenantAudience(tenant)] : []),
  ];
}
