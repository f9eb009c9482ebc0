import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { CAPTURE_LIMITS } from '../memory/capture/log.js';
import { SomniError } from '../memory/errors.js';

const countBytes = bodyLimit({ maxSize: CAPTURE_LIMITS.requestBytes, onError: refuseLargeBody });

/** Hono's middleware touches the body's stream, and Node's server builds one only then, at more than a check's cost. */
export const limitBody: MiddlewareHandler = (context, next) => {
  const { req: request } = context;
  if (request.method === 'GET') return next();
  const declared = request.header('transfer-encoding') === undefined ? request.header('content-length') : undefined;
  return Number(declared) <= CAPTURE_LIMITS.requestBytes ? next() : countBytes(context, next);
};

function refuseLargeBody(context: Context): never {
  // The rest of the body is never read, so a client that used this connection again would lose its next request.
  context.header('connection', 'close');
  throw new SomniError('too_large', 'A request may hold at most 5 MB. Split it, and give each part its `offset`.');
}
