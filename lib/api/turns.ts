import { SomniError } from '../memory/errors.js';
import { type Clock, SECOND } from '../memory/ports/clock.js';

/** A tenant is overloaded when this many of its requests wait, and the first has waited this long. */
const LONG_QUEUE = 32;
const LONG_WAIT_MS = 2 * SECOND;
const MOST_WAITING = 2000;
/** Node accepts one connection in each pass of its event loop, and a request takes several. An idle pass is microseconds. */
const PASSES_A_TURN = 16;

interface Waiter {
  readonly since: number;
  start(): void;
}

/**
 * Requests share one thread, so tenants take turns at starting them. However many one sends, another's
 * wait for only a few of them; and those that wait on a service still run side by side.
 * The function that it returns throws when the tenant is overloaded.
 */
export function createTurns(clock: Clock): (tenant: string) => Promise<void> | undefined {
  /** Holds the tenants that have had this turn. */
  const queues = new Map<string, Waiter[]>();
  const holdTurn = (tenant: string, queue: Waiter[]): void => {
    queues.set(tenant, queue);
    afterPasses(PASSES_A_TURN, () => {
      const waiter = queue.shift();
      if (!waiter) return void queues.delete(tenant);
      holdTurn(tenant, queue);
      waiter.start();
    });
  };
  return (tenant) => {
    const queue = queues.get(tenant);
    if (!queue) return void holdTurn(tenant, []);
    const since = clock.now();
    const isSlow = queue.length >= LONG_QUEUE && since - (queue[0] as Waiter).since >= LONG_WAIT_MS;
    if (isSlow || queue.length >= MOST_WAITING) {
      throw new SomniError(
        'rate_limited',
        `${queue.length} of this tenant's requests are waiting. Send fewer at once.`,
      );
    }
    return new Promise((start) => queue.push({ since, start }));
  };
}

function afterPasses(passes: number, work: () => void): void {
  setImmediate(passes > 1 ? () => afterPasses(passes - 1, work) : work);
}
