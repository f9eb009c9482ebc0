import { SomniError } from '../errors.js';
import { DEFAULT_SPACE, hashKey, type Scope } from '../scope.js';

/** Each role may do all that those before it may. */
export const ROLES = ['agent', 'reviewer', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** Who is calling. */
export interface Principal {
  /** The id of their key, or one made from their token's subject. */
  readonly id: string;
  readonly tenant: string;
  readonly role: Role;
  readonly spaces?: readonly string[];
  readonly user?: string;
  /** Whom their OpenID Connect token names, when they came with one. */
  readonly subject?: string;
}

/** How versions and the audit name them. */
export function authorOf({ id, subject }: Principal): string {
  return subject === undefined ? `key:${id}` : `oidc:${subject}`;
}

/** Stands for the subject of a token that is tied to a user. That is the user's own id, and authors outlive erasure. */
export function hashedSubject(tenant: string, subject: string): string {
  return `user-${hashKey('subject', tenant, subject).slice(0, 16)}`;
}

export function hasRole(principal: Principal, role: Role): boolean {
  return ROLES.indexOf(principal.role) >= ROLES.indexOf(role);
}

export function requireRole(principal: Principal, role: Role): void {
  if (!hasRole(principal, role)) {
    throw new SomniError(
      'forbidden',
      `This needs the ${role} role, and the ${credentialOf(principal)} has the ${principal.role} role.`,
    );
  }
}

/** Lets a trusted caller pass on the words of a model, which must not have a reviewer's weight. */
export function actingAs(principal: Principal, role: string | undefined): Principal {
  if (role === undefined) return principal;
  const asked = ROLES.find((known) => known === role);
  if (!asked) throw new SomniError('invalid_request', `Somni-Role: must be one of ${ROLES.join(', ')}`, 'Somni-Role');
  requireRole(principal, asked);
  return { ...principal, role: asked };
}

function credentialOf({ subject }: Principal): string {
  return subject === undefined ? 'key' : 'token';
}

export function mayEnter(principal: Principal, space: string): boolean {
  return principal.spaces?.includes(space) ?? true;
}

/** Whether they may see every user's notes and quotes. */
export function seesEveryUser(principal: Principal): boolean {
  return hasRole(principal, 'reviewer') && principal.user === undefined;
}

/** For what covers every user of a space. */
export function requireEveryUser(principal: Principal): void {
  if (seesEveryUser(principal)) return;
  throw new SomniError('forbidden', 'This covers every user of a space, and the key is tied to one.');
}

/** The scope that a request acts in. */
export function scopeFor(principal: Principal, asked: { space?: string; user?: string }): Scope {
  const space = asked.space ?? DEFAULT_SPACE;
  if (!mayEnter(principal, space)) throw new SomniError('forbidden', 'space: the key is tied to other spaces', 'space');
  const user = principal.user ?? asked.user;
  if (asked.user !== undefined && asked.user !== user) {
    throw new SomniError('forbidden', 'user: the key is tied to another user', 'user');
  }
  return { tenant: principal.tenant, space, user };
}
