import type { SessionHead } from '../capture/session.js';
import { pendingPlace } from '../dream/select.js';
import type { Memory } from '../memory.js';
import { DAY, isoTime } from '../ports/clock.js';
import { hashKey, spaceKey } from '../scope.js';
import { unlessConflict } from '../storage/retry.js';
import { getRow } from '../storage/rows.js';
import type { EvidenceEvent } from './evidence.js';

/** How many sessions of one user, and of one `source`, join the queue for a dream on equal terms each day. */
export const DAILY_ALLOWANCE = { user: 200, source: 2000 } as const;
/** Longer than any head start, so that marking a flood `important` gains it nothing. */
export const SETBACK_MS = 4 * DAY;

type Sender = keyof typeof DAILY_ALLOWANCE;

/**
 * A session's place in the queue for a dream. Past a sender's allowance it lets others go first. It loses nothing
 * else, so a bulk import is dreamed whole.
 */
export async function placeInTurn(
  memory: Memory,
  head: SessionHead,
  events: readonly EvidenceEvent[],
): Promise<SessionHead['pending']> {
  const spent = await Promise.all([hasSpentAllowance(memory, head, 'user'), hasSpentAllowance(memory, head, 'source')]);
  return pendingPlace(head, events, memory.clock.now(), spent.filter(Boolean).length * SETBACK_MS);
}

/** Counts a session when it joins the queue. The count may lose a race, and stops at the allowance: no row stays hot. */
async function hasSpentAllowance({ table, clock }: Memory, head: SessionHead, sender: Sender): Promise<boolean> {
  if (head[sender] === undefined) return false;
  const day = isoTime(head.pending?.since ?? clock.now()).slice(0, 10);
  const key = { partition: `flood#${hashKey(spaceKey(head), sender, head[sender])}`, sort: day };
  const count = (await getRow<number>(table, key))?.value ?? 0;
  if (count >= DAILY_ALLOWANCE[sender]) return true;
  if (!head.pending)
    await unlessConflict(table.transact([{ put: key, value: count + 1, expiresAt: clock.now() + DAY }]));
  return false;
}
