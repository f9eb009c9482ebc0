import type { MiddlewareHandler } from 'hono';

/** A browser must neither keep on its disk text that may be erased later, nor take stored text for a page. */
export const privateAnswers: MiddlewareHandler = async (context, next) => {
  await next();
  const { headers } = context.res;
  if (!headers.has('cache-control')) headers.set('cache-control', 'no-store');
  headers.set('x-content-type-options', 'nosniff');
};
