import { compareText, uniqueBy } from '../collections.js';
import type { Memory } from '../memory.js';
import { isoTime } from '../ports/clock.js';
import type { Scope } from '../scope.js';
import type { Use } from './use-store.js';

export type Offered = Pick<Use, 'id' | 'type' | 'notes' | 'withheld' | 'arms' | 'passages' | 'bytes'>;

/** Neither waits nor throws: the platform saves the record. */
export function recordUse(
  memory: Memory,
  { tenant, space, user, session }: Scope & { readonly session?: string },
  offered: Offered,
): void {
  memory.uses.add({ ...offered, tenant, space, user, session, at: isoTime(memory.clock.now()) });
}

/** The notes that were offered or warned of in a session, each with the wall-clock time of its first offer. */
export async function offeredIn(memory: Memory, sessionKey: string): Promise<{ note: string; at: string }[]> {
  const uses = (await memory.uses.inSession(sessionKey)).sort((a, b) => compareText(a.at, b.at));
  const offers = uses.flatMap(({ at, notes }) => notes.map(({ id }) => ({ note: id, at })));
  return uniqueBy(offers, ({ note }) => note);
}
