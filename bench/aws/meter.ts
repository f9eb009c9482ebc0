import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../test/rehearsal/cloud/call.js';
import type { Reply } from '../../test/rehearsal/cloud/http.js';
import type { Rehearsal } from '../../test/rehearsal/somni.js';

export interface Exchange {
  readonly call: Call;
  readonly reply: Reply;
  readonly began: number;
  readonly ended: number;
}

export interface Traffic {
  readonly exchanges: readonly Exchange[];
  readonly invocations: number;
}

/** Every call that the functions make during the work. `delayMs` stands for the network. */
export async function metered({ cloud }: Rehearsal, work: () => Promise<unknown>, delayMs = 0): Promise<Traffic> {
  const invocations = (): number => cloud.lambdas.reduce((sum, lambda) => sum + lambda.invocations.length, 0);
  const before = invocations();
  const exchanges: Exchange[] = [];
  cloud.proxy.inject({
    when: () => true,
    answer: async (call, forward) => {
      const began = performance.now();
      const [reply] = await Promise.all([forward(call), sleep(delayMs)]);
      exchanges.push({ call, reply, began, ended: performance.now() });
      return reply;
    },
  });
  await work().finally(() => cloud.proxy.liftFaults());
  return { exchanges, invocations: invocations() - before };
}

/** The calls by round trip: each stands one after the latest that had been answered when it began. */
export function roundTrips(exchanges: readonly Exchange[]): Exchange[][] {
  const trips: Exchange[][] = [];
  for (const exchange of exchanges.toSorted((a, b) => a.began - b.began)) {
    const place = trips.findLastIndex((trip) => trip.some(({ ended }) => ended <= exchange.began)) + 1;
    trips[place] = [...(trips[place] ?? []), exchange];
  }
  return trips;
}

export function nameOf({ call }: Exchange): string {
  return `${call.service} ${call.operation}`;
}
