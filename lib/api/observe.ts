import type { MiddlewareHandler } from 'hono';
import type { ApiEnv, ApiOptions } from './api.js';

/** The body is absent when the request did not get as far as its route. */
type Validated = { out: { json: { dryRun?: boolean } | undefined } };

/** Comes before all else, so that it also sees a request that fails while its key is looked up. */
export function observe({ memory, annotate }: ApiOptions): MiddlewareHandler<ApiEnv, string, Validated> {
  return async (context, next) => {
    const began = performance.now();
    await next();
    // The pattern and not the path, which can hold a user's ids.
    annotate?.({ route: context.req.routePath });
    if (context.req.path !== '/v1/inject' || context.req.valid('json')?.dryRun) return;
    if (context.res.ok) memory.metrics?.record('injectionLatency', Math.round(performance.now() - began));
    memory.metrics?.record('injectionErrors', Number(context.res.status >= 500));
  };
}
