import { isUtf8 } from 'node:buffer';
import type { APIGatewayProxyEvent, APIGatewayProxyResult } from 'aws-lambda';
import { defaultIsContentTypeBinary, handle, type LambdaEvent } from 'hono/aws-lambda';
import { createApi } from '../../api/app.js';
import type { OidcSettings } from '../../api/oidc/settings.js';
import type { Problem } from '../../api/problem.js';
import { DEFAULT_RATE_LIMIT } from '../../api/rate-limit.js';
import type { Memory } from '../../memory/memory.js';
import { once } from '../../memory/once.js';
import { invalidInput } from '../../memory/validation.js';
import { consoleFiles } from '../console-files.js';
import { oidcSetting } from '../oidc-setting.js';
import { cachedAdminKey } from './admin-key.js';
import { VARIABLES } from './contract.js';
import { BadSetting, numberSetting, optionalSetting, setting } from './environment.js';
import { type Handler, lambda } from './lambda.js';
import { annotate, logger, openMetrics } from './telemetry.js';

/** Lambda's limit on a result, as JSON, less some room for its own wrapping. */
const MAX_RESULT_BYTES = 6 * 1024 * 1024 - 1024;
/** Each session costs about six calls to storage in turn, and API Gateway waits 29 seconds. */
const MAX_SESSIONS = 1000;

/** Serves the API to a REST API's proxy integration, and the console if it is told where that is. */
export function httpLambda(
  openMemory: () => Memory,
  consoleFolder?: URL,
): Handler<APIGatewayProxyEvent, APIGatewayProxyResult> {
  const serve = once(() => {
    const memory = openMemory();
    const adminKey = cachedAdminKey(setting('adminSecret'), memory.clock);
    const rateLimit = optionalSetting('rateLimit') ? numberSetting('rateLimit') : DEFAULT_RATE_LIMIT;
    const api = createApi({
      memory,
      adminKey,
      oidc: readOidc(),
      console: consoleFolder && consoleFiles(consoleFolder, { gzip: false }),
      rateLimit,
      isStorageRemote: true,
      maxSessions: MAX_SESSIONS,
      annotate,
    });
    return handle(api, { isContentTypeBinary });
  });
  // Lambda gives a process one request at a time.
  let isInjection = false;

  const answer = async (event: APIGatewayProxyEvent): Promise<APIGatewayProxyResult> => {
    const began = performance.now();
    const path = routedPath(event);
    isInjection = path === '/v1/inject';
    annotate({ request: event.requestContext?.requestId, method: event.httpMethod });
    // API Gateway passes on a GET's body, which `Request` refuses.
    const body = ['GET', 'HEAD'].includes(event.httpMethod) ? null : event.body;
    const served = await serve()({ ...event, version: '1.0', path, body } as unknown as LambdaEvent);
    const result = withinLimit(asTextIfPossible(served as APIGatewayProxyResult));
    logger.info('Answered a request.', { status: result.statusCode, ms: Math.round(performance.now() - began) });
    return result;
  };
  const timedOut = (): APIGatewayProxyResult => {
    logger.error('A request ran out of time.');
    if (isInjection) openMetrics().record('injectionErrors', 1);
    const detail = 'The request ran out of time, and may be partly done. Logs are safe to send again, fewer at a time.';
    return problem({ status: 504, title: 'Gateway Timeout', code: 'timeout', detail });
  };
  return lambda(answer, timedOut);
}

/** Hono would send an export or MCP's events as base64, which the gateway does not decode. */
function isContentTypeBinary(type: string): boolean {
  return !/^(?:application\/x-ndjson|text\/event-stream)/.test(type) && defaultIsContentTypeBinary(type);
}

/**
 * The gateway may decode base64 only for a request that accepts a binary type by name, as no OTLP exporter's does.
 * A short answer in protobuf is also valid text, and as such it passes unchanged.
 */
function asTextIfPossible(result: APIGatewayProxyResult): APIGatewayProxyResult {
  const bytes = result.isBase64Encoded ? Buffer.from(result.body, 'base64') : undefined;
  return bytes && isUtf8(bytes) ? { ...result, body: bytes.toString(), isBase64Encoded: false } : result;
}

function readOidc(): OidcSettings | undefined {
  const { data, error } = oidcSetting.optional().safeParse(optionalSetting('oidc'));
  if (error) throw new BadSetting(`The variable ${VARIABLES.oidc} is wrong: ${invalidInput(error).message}.`);
  return data;
}

/** The path as the API knows it. The event's own starts with the base path of a custom domain, or with a stage. */
function routedPath({ path, resource, pathParameters }: APIGatewayProxyEvent): string {
  if (!resource) return path;
  const matched = resource.replace(/\{(\w+)\+?\}/g, (_, name: string) => pathParameters?.[name] ?? '');
  // A stage or a base path can be asked for with no slash after it.
  if (matched === '/' || path.endsWith(matched)) return matched;
  // The parameters were decoded, and an id with a slash in it must stay encoded.
  const start = `${path}/`.indexOf(`/${matched.split('/')[1]}/`);
  return start < 0 ? path : path.slice(start);
}

function withinLimit(result: APIGatewayProxyResult): APIGatewayProxyResult {
  if (Buffer.byteLength(JSON.stringify(result)) <= MAX_RESULT_BYTES) return result;
  const detail = 'The answer is over the 6 MB that Lambda can return. For a list, ask for a smaller `limit`.';
  return problem({ status: 413, title: 'Content Too Large', code: 'too_large', detail });
}

function problem(fields: Omit<Problem, 'type'>): APIGatewayProxyResult {
  return {
    statusCode: fields.status,
    multiValueHeaders: { 'content-type': ['application/problem+json'] },
    body: JSON.stringify({ type: 'about:blank', ...fields }),
    isBase64Encoded: false,
  };
}
