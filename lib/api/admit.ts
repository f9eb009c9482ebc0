import type { MiddlewareHandler } from 'hono';
import { actingAs, type Principal } from '../memory/govern/access.js';
import { digestOf } from '../memory/govern/keys/key-store.js';
import type { ApiEnv, ApiOptions } from './api.js';
import { createIdentify } from './identify.js';
import { certain, createPresume } from './presume.js';
import { createRateLimit } from './rate-limit.js';
import { createTurns } from './turns.js';

/** Finds who is calling, holds them to their rate, and waits for their tenant's turn. */
export function admit(options: ApiOptions): MiddlewareHandler<ApiEnv> {
  const { memory, rateLimit, isShared } = options;
  const identify = createIdentify(options);
  const presume = createPresume<Principal>(options);
  const spend = createRateLimit(rateLimit, memory.clock);
  const takeTurn = isShared ? createTurns(memory.clock) : undefined;
  return async (context, next) => {
    const [credential, role] = [context.req.header('authorization'), context.req.header('somni-role')];
    const read = async (): Promise<Principal> => actingAs(await identify(credential), role);
    // Only this route waits for the present caller before it answers or records anything.
    const mayPresume = context.req.path === '/v1/inject';
    const caller = mayPresume
      ? await presume(digestOf(JSON.stringify([credential, role])), read)
      : certain(await read());
    try {
      spend(caller.value.id);
      await takeTurn?.(caller.value.tenant);
      context.set('caller', caller.value);
      context.set('presumedCaller', caller);
      await next();
    } finally {
      // A key that no longer holds is refused as such, whatever else is wrong with its request.
      await caller.present;
    }
  };
}
