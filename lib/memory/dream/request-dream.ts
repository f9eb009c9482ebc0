import { newId } from '../ids.js';
import type { Memory } from '../memory.js';
import { isoTime } from '../ports/clock.js';
import type { Write } from '../ports/table.js';
import type { SpaceRef } from '../scope.js';
import { DEFAULT_BUDGET, type Dream } from './dream.js';
import { sendTicket, unsentWrite } from './tickets.js';

export interface DreamRequest extends Pick<Dream, 'cause' | 'replay' | 'dryRun'> {
  readonly budget?: Partial<Dream['budget']>;
  /** Committed with the dream. */
  readonly alongside?: (dream: Dream) => Write[];
}

/** Records a dream or a preview, and queues it. */
export async function queueDream(memory: Memory, { tenant, space }: SpaceRef, request: DreamRequest): Promise<Dream> {
  const { cause, budget, replay, dryRun, alongside } = request;
  const dream: Dream = {
    id: newId('d'),
    space,
    state: 'queued',
    cause,
    budget: { ...DEFAULT_BUDGET, ...budget },
    replay,
    dryRun: dryRun || undefined,
    summary: 'Waiting for its turn.',
    sessions: { read: 0, skipped: 0, failed: 0, pending: await memory.sessions.countWaiting({ tenant, space }) },
    claims: { proposed: 0, refused: 0 },
    reasons: [],
    counts: {},
    usage: { seconds: 0, modelCalls: 0, tokens: 0, outputTokens: 0, costUsd: 0 },
    createdAt: isoTime(memory.clock.now()),
  };
  const ticket = { tenant, id: dream.id };
  await memory.dreams.create(tenant, dream, [unsentWrite(memory, ticket), ...(alongside?.(dream) ?? [])]);
  try {
    await sendTicket(memory, ticket);
  } catch (error) {
    // Its caller hears that it failed, so it must neither run later nor hold back the schedule's next try.
    await memory.dreams.withdraw(tenant, dream);
    throw error;
  }
  return dream;
}
