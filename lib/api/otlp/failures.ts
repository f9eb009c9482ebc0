import type { Context, MiddlewareHandler } from 'hono';
import type { Problem } from '../problem.js';
import { encode, PROTOBUF } from './protobuf.js';

export function isProtobuf(context: Context): boolean {
  return /^application\/(?:x-)?protobuf\b/i.test(context.req.header('content-type') ?? '');
}

/**
 * Gives a failure the form that exporters know. They drop their spans at a 500 and retry at a 503, which is always
 * safe here; and one that speaks protobuf expects a `Status`.
 */
export const otlpFailures: MiddlewareHandler = async (context, next) => {
  await next();
  const { res } = context;
  if (res.status < 400 || !res.headers.get('content-type')?.includes('json')) return;
  const problem = (await res.json()) as Problem;
  const { status, ...rest } = res.status === 500 ? { ...problem, status: 503, title: 'Service Unavailable' } : problem;
  const body = isProtobuf(context)
    ? await encode('Status', { message: problem.detail })
    : JSON.stringify({ ...rest, status });
  const headers = new Headers(res.headers);
  headers.delete('content-length');
  if (isProtobuf(context)) headers.set('content-type', PROTOBUF);
  context.res = undefined;
  context.res = new Response(body, { status, headers });
};
