import { LEASE_SECONDS } from '../memory/dream/lease.js';
import { resendLostTickets } from '../memory/dream/tickets.js';
import { messageOf } from '../memory/errors.js';
import { runTicket } from '../memory/govern/jobs/run-ticket.js';
import { embedMissing } from '../memory/inject/embed-missing.js';
import type { Memory } from '../memory/memory.js';
import type { DreamTicket } from '../memory/ports/index.js';
import type { Delivery } from '../memory/ports/queue.js';

const POLL_MS = 1000;
/** Passing faults in a row, such as a model's that outlast its SDK's own retries, before a dream is reported as failed. */
const RETRIES = 2;

export interface Dreamer {
  /** Looks at the queue now, and not at the next poll. */
  wake(): void;
  /** Lets a running dream finish its step. The next dreamer on this folder goes on with it. */
  stop(): Promise<void>;
}

/** Runs queued dreams, one at a time, and `whenIdle` between them. */
export function startDreamer(
  memory: Memory,
  catchUp: () => Promise<void>,
  whenIdle?: (signal: AbortSignal) => Promise<void>,
): Dreamer {
  const stopper = new AbortController();
  const { signal } = stopper;
  let woken = false;
  let endNap: (() => void) | undefined;
  const wake = (): void => {
    woken = true;
    endNap?.();
  };

  const loop = async (): Promise<void> => {
    while (!signal.aborted) {
      woken = false;
      try {
        const delivery = await memory.dreamQueue.receive(LEASE_SECONDS);
        if (delivery) {
          await dream(memory, delivery, catchUp, signal);
          continue;
        }
        await resendLostTickets(memory);
        await whenIdle?.(signal);
      } catch (error) {
        memory.logger.error('Background work failed. It will be tried again.', { cause: messageOf(error) });
      }
      if (woken) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, POLL_MS);
        endNap = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  };
  const running = loop();
  return {
    wake,
    stop: () => {
      stopper.abort();
      wake();
      return running;
    },
  };
}

async function dream(
  memory: Memory,
  delivery: Delivery<DreamTicket>,
  catchUp: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const index = async (): Promise<void> => {
    await catchUp();
    await embedMissing(memory, { signal });
  };
  await catchUp();
  const run = await runTicket(memory, delivery.message, { signal, catchUp: index, retries: RETRIES });
  await (run === 'finished' ? delivery.acknowledge() : delivery.postpone(signal.aborted ? 0 : POLL_MS / 1000));
}
