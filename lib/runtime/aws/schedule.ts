import { reconcileLostLogs } from '../../memory/capture/reconcile-lost.js';
import { scheduleDreams } from '../../memory/dream/schedule.js';
import { resendLostTickets } from '../../memory/dream/tickets.js';
import type { Memory } from '../../memory/memory.js';

/** A space gets one scheduled dream a night, so it may take many invocations: 26 of 15 minutes, of the 100 allowed. */
const SCHEDULED_BUDGET = { sessions: 10_000_000, seconds: 6 * 60 * 60 };

/** No part is left out because another failed. */
export async function runSchedule(memory: Memory, signal: AbortSignal): Promise<{ dreams: number; logsLost: number }> {
  const work = [
    scheduleDreams(memory, 0, SCHEDULED_BUDGET),
    reconcileLostLogs(memory, signal),
    resendLostTickets(memory),
  ] as const;
  await Promise.allSettled(work);
  const [dreams, logsLost] = await Promise.all(work);
  for (const { id, sessions } of dreams)
    memory.logger.info('Queued a dream.', { dream: id, pending: sessions.pending });
  return { dreams: dreams.length, logsLost };
}
