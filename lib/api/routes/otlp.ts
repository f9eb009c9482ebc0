import { isUtf8 } from 'node:buffer';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { holdsSpans } from '../../memory/capture/formats/otel/containers.js';
import { spansIn } from '../../memory/capture/formats/otel/span.js';
import { jsonIn } from '../../memory/capture/formats/values.js';
import { unique } from '../../memory/collections.js';
import { SomniError } from '../../memory/errors.js';
import { scopeFor } from '../../memory/govern/access.js';
import { isRecord } from '../../memory/json.js';
import type { Api, ApiEnv, ApiOptions } from '../api.js';
import { gunzipBody } from '../gunzip-body.js';
import { isProtobuf } from '../otlp/failures.js';
import { decodeRequest, encode, PROTOBUF } from '../otlp/protobuf.js';
import { type Sender, senderKey, takeSpans } from '../otlp/take-spans.js';
import { needs, problems, scopeFields, validated } from '../route.js';

const PATH = '/otlp/v1/traces';
const REASONS_GIVEN = 3;

const querySchema = z.strictObject({
  space: scopeFields.space.describe('For spans that name none. Also the header `Somni-Space`.'),
  user: scopeFields.user.describe('For spans that name none. Also the header `Somni-User`.'),
  wait: z
    .enum(['true', 'false'])
    .optional()
    .describe('Whether spans wait for the root of their trace. Default: they do. Also the header `Somni-Wait`.'),
});

const requestSchema = z.looseObject({ resourceSpans: z.array(z.unknown()).optional() });
const answerSchema = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});

export function otlpRoutes(api: Api, options: ApiOptions): void {
  const { description, middleware } = needs('agent');
  const binary = { schema: { type: 'string', format: 'binary' } } as const;
  api.openAPIRegistry.registerPath({
    method: 'post',
    path: PATH,
    summary: 'Send OpenTelemetry traces, by OTLP/HTTP',
    description,
    request: {
      query: querySchema,
      body: { required: true, content: { 'application/json': { schema: requestSchema }, [PROTOBUF]: binary } },
    },
    responses: {
      200: {
        description: 'Every span that `partialSuccess` does not count is durable.',
        content: { 'application/json': { schema: answerSchema }, [PROTOBUF]: binary },
      },
      default: {
        description: 'An RFC 9457 problem, or for a request in protobuf, a `Status`.',
        content: { ...problems.default.content, [PROTOBUF]: binary },
      },
    },
  });
  const inOrder = createOrdering();
  api.post(PATH, middleware, async (context) => {
    const sender = senderOf(context);
    const request = await requestOf(context);
    const faults: string[] = [];
    const report = { leaveOut: () => undefined, fault: (reason: string) => faults.push(reason) };
    const spans = holdsSpans(request) ? spansIn(request, report) : [];
    const { rejected, reasons, refusal } = await inOrder(senderKey(sender), () => takeSpans(options, sender, spans));
    if (refusal) throw new SomniError(refusal.code, refusal.skipped[0].reason, refusal.field);
    const errorMessage = unique([...faults, ...reasons])
      .slice(0, REASONS_GIVEN)
      .join('; ');
    const rejectedSpans = String(faults.length + rejected);
    const answer = errorMessage ? { partialSuccess: { rejectedSpans, errorMessage } } : {};
    if (!isProtobuf(context)) return context.json(answer, 200);
    return context.body(await encode('Response', answer), 200, { 'content-type': PROTOBUF });
  });
}

function senderOf({ req, var: { caller } }: Context<ApiEnv>): Sender {
  const headers = Object.keys(querySchema.shape).map((name) => [name, asUtf8(req.header(`somni-${name}`))]);
  const { space, user, wait } = validated(querySchema, { ...Object.fromEntries(headers), ...req.query() });
  // Refused now, and not only when the trace ends. Without a space here, the spans may name theirs.
  scopeFor(caller, { space: space ?? caller.spaces?.[0], user });
  return { caller, space, user, wait: wait !== 'false' };
}

/** A header arrives byte by byte, and exporters send a name's letters in UTF-8 or in Latin-1. */
function asUtf8(header: string | undefined): string | undefined {
  if (header === undefined || /[^\0-\xff]/.test(header)) return header;
  const bytes = Buffer.from(header, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : header;
}

async function requestOf(context: Context): Promise<unknown> {
  const isJson = /^application\/json\b/i.test(context.req.header('content-type') ?? '');
  if (!isJson && !isProtobuf(context)) throw new HTTPException(415);
  if (!/^(?:gzip|identity|)$/i.test(context.req.header('content-encoding') ?? '')) {
    throw new SomniError('invalid_request', 'Content-Encoding: must be gzip, or absent', 'Content-Encoding');
  }
  const body = await gunzipBody(await context.req.arrayBuffer());
  if (!isJson) return decodeRequest(body);
  const request = jsonIn(new TextDecoder().decode(body));
  if (isRecord(request) && (holdsSpans(request) || Object.values(request).every((value) => value === null))) {
    return request;
  }
  throw new SomniError('invalid_request', 'The body must be JSON that holds a list of `resourceSpans`.');
}

/** An exporter has several requests in flight. Taken in the order that they came, a root follows its children. */
function createOrdering(): <Result>(key: string, work: () => Promise<Result>) => Promise<Result> {
  const last = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const turn = (last.get(key) ?? Promise.resolve()).then(work, work);
    last.set(key, turn);
    return turn.finally(() => last.get(key) === turn && last.delete(key));
  };
}
