import { messageOf, safeCause } from '../memory/errors.js';
import { drainOutbox } from '../memory/inject/indexer.js';
import type { Memory } from '../memory/memory.js';
import { sanitizeBatch } from '../memory/sanitize/sanitize.js';

const LONGEST_BACKOFF_SECONDS = 3600;

/**
 * Returns a function that sanitizes and indexes all that was written before it was called. It never throws:
 * what fails stays queued. Calls take turns, so none returns while another is still working on its write.
 */
export function createCatchUp(memory: Memory): () => Promise<void> {
  let turn = Promise.resolve();
  const catchUp = async (): Promise<void> => {
    try {
      await sanitizeArrivals(memory);
      await drainOutbox(memory);
    } catch (error) {
      memory.logger.error('Could not sanitize or index. It will be tried again.', { cause: messageOf(error) });
    }
  };
  return () => {
    turn = turn.then(catchUp);
    return turn;
  };
}

async function sanitizeArrivals(memory: Memory): Promise<void> {
  for (;;) {
    // Sanitizing twice is harmless, so an arrival stays visible, and a process that dies on one delays no other.
    const delivery = await memory.rawLog.arrivals.receive(0);
    if (!delivery) return;
    const { batch } = delivery.message;
    try {
      await sanitizeBatch(memory, batch);
      await delivery.acknowledge();
    } catch (error) {
      memory.logger.error('Could not sanitize a batch. It will be tried again.', { batch, cause: safeCause(error) });
      await delivery.postpone(Math.min(LONGEST_BACKOFF_SECONDS, 2 ** delivery.attempt));
    }
  }
}
