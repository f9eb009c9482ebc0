import { loggable } from '../errors.js';
import type { Memory } from '../memory.js';
import { SECOND } from '../ports/clock.js';
import type { DreamTicket } from '../ports/index.js';
import type { Key, Write } from '../ports/table.js';
import { hashKey } from '../scope.js';
import { queryAll } from '../storage/rows.js';

// A dream or a job is recorded in the table and then queued. A process that dies in between leaves one of these rows.
const UNSENT = 'unsent-tickets';
/** By then its sender has sent it or died. A ticket that comes twice does no harm. */
const LOST_AFTER_MS = 10 * SECOND;

interface Unsent {
  readonly ticket: DreamTicket;
  readonly at: number;
}

/** Goes in the transaction that records what the ticket names. */
export function unsentWrite({ clock }: Memory, ticket: DreamTicket): Write {
  return { put: keyOf(ticket), value: { ticket, at: clock.now() } satisfies Unsent };
}

export async function sendTicket(memory: Memory, ticket: DreamTicket): Promise<void> {
  await memory.dreamQueue.send(ticket);
  await memory.table
    .transact([{ delete: keyOf(ticket) }])
    .catch((error: unknown) => memory.logger.warn('A ticket may be sent twice.', { cause: loggable(error) }));
}

export async function resendLostTickets(memory: Memory): Promise<void> {
  for (const { value } of await queryAll<Unsent>(memory.table, UNSENT)) {
    if (memory.clock.now() - value.at >= LOST_AFTER_MS) await sendTicket(memory, value.ticket);
  }
}

function keyOf({ tenant, id }: DreamTicket): Key {
  return { partition: UNSENT, sort: hashKey(tenant, id) };
}
