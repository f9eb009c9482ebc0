import { randomBytes } from 'node:crypto';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';
import { type Skipped, skippedSchema } from '../memory/capture/capture.js';
import { type ErrorCode, loggable, SomniError, StorageFault } from '../memory/errors.js';
import { newId } from '../memory/ids.js';
import type { Logger } from '../memory/ports/logger.js';
import { createMasker } from '../memory/sanitize/masking/masker.js';

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string(),
    field: z.string().optional(),
    skipped: z.array(skippedSchema).optional().describe('Why each log of a request was refused.'),
  })
  .meta({ id: 'Problem' });

export type Problem = z.infer<typeof problemSchema>;

const KINDS: Record<
  ErrorCode | 'method_not_allowed' | 'unsupported_media_type' | 'internal' | 'storage',
  [ContentfulStatusCode, string]
> = {
  invalid_request: [400, 'Bad Request'],
  unauthorized: [401, 'Unauthorized'],
  forbidden: [403, 'Forbidden'],
  not_found: [404, 'Not Found'],
  method_not_allowed: [405, 'Method Not Allowed'],
  version_conflict: [409, 'Conflict'],
  too_large: [413, 'Content Too Large'],
  unsupported_media_type: [415, 'Unsupported Media Type'],
  rate_limited: [429, 'Too Many Requests'],
  internal: [500, 'Internal Server Error'],
  busy: [503, 'Service Unavailable'],
  storage: [503, 'Service Unavailable'],
};

/** The name of an unknown field is the caller's text, and a slip can put a secret there. */
const secrets = createMasker(randomBytes(32), { keep: [] });

/** No log of a request could be taken. */
export class LogsRefused extends SomniError {
  constructor(readonly skipped: readonly [Skipped, ...Skipped[]]) {
    const [{ code, line, reason, field }] = skipped;
    super(code === 'forbidden' ? code : 'invalid_request', `line ${line}: ${reason}`, field);
  }
}

/** The one place where an error becomes a response: an RFC 9457 problem. */
export function problemResponse(error: unknown, context: Context, logger: Logger): Response {
  const respond = (code: keyof typeof KINDS, detail: string, more: object = {}): Response => {
    const [status, title] = KINDS[code];
    const problem: Problem = { type: 'about:blank', title, status, code, detail, ...more };
    return context.body(JSON.stringify(problem), status, { 'content-type': 'application/problem+json' });
  };
  if (error instanceof SomniError) {
    if (error.retryable) context.header('retry-after', '1');
    if (error.code === 'unauthorized') context.header('www-authenticate', 'Bearer');
    const skipped = error instanceof LogsRefused ? error.skipped : undefined;
    const field = error.field && secrets.text(error.field);
    const detail = error.field && field ? error.message.replace(error.field, () => field) : error.message;
    return respond(error.code, detail, { field, skipped });
  }
  if (error instanceof HTTPException && error.status === 405) return respond('method_not_allowed', error.message);
  if (error instanceof HTTPException && error.status === 415) {
    return respond('unsupported_media_type', 'Send the body with `Content-Type: application/json`.');
  }
  if (error instanceof HTTPException && error.status === 400)
    return respond('invalid_request', 'The body must be JSON.');
  const incident = newId('x');
  logger.error('A request failed.', { incident, route: context.req.routePath, cause: loggable(error) });
  if (error instanceof StorageFault) {
    context.header('retry-after', '5');
    return respond('storage', error.message);
  }
  return respond('internal', `The request failed. The service's log has the cause, under ${incident}.`);
}
