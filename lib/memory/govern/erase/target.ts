import type { Memory } from '../../memory.js';
import { audienceKey, type SpaceRef, sessionKey } from '../../scope.js';
import type { Count } from './counting.js';

/** What is erased in one space. It names users and sessions only by their keys. With neither, it is the whole space. */
export interface Erased extends SpaceRef {
  /** Everything of this `audienceKey`; or, beside `session`, whose session that is. */
  readonly audience?: string;
  /** A `sessionKey`. */
  readonly session?: string;
}

export function isWholeSpace({ audience, session }: Erased): boolean {
  return audience === undefined && session === undefined;
}

/** Whether something of this user, and maybe of this session, is erased. */
export function covers(target: Erased, { user, session }: { user?: string; session?: string }): boolean {
  const scope = { tenant: target.tenant, space: target.space, user };
  if (target.session) return session !== undefined && sessionKey({ ...scope, session }) === target.session;
  return target.audience === undefined || audienceKey(scope) === target.audience;
}

/**
 * Removes what one feature keeps of the target outside the partitions of notes and sessions, and its copies of these
 * notes' words. It runs under the space's lease, before the notes and sessions go, and must be safe to repeat.
 */
export type Eraser = (memory: Memory, target: Erased, notes: ReadonlySet<string>, count: Count) => Promise<void>;
