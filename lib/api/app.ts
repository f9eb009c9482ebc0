import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { except } from 'hono/combine';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { SomniError } from '../memory/errors.js';
import { invalidInput } from '../memory/validation.js';
import { VERSION } from '../version.js';
import { admit } from './admit.js';
import type { Api, ApiEnv, ApiOptions } from './api.js';
import { limitBody } from './limit-body.js';
import { observe } from './observe.js';
import { otlpFailures } from './otlp/failures.js';
import { privateAnswers } from './private-answers.js';
import { problemResponse } from './problem.js';
import { jsonResponse, shallowJson } from './route.js';
import { archiveRoutes } from './routes/archive.js';
import { auditRoutes } from './routes/audit.js';
import { consoleRoutes } from './routes/console.js';
import { digestRoutes } from './routes/digest.js';
import { dreamRoutes } from './routes/dreams.js';
import { effectRoutes } from './routes/effects.js';
import { erasureRoutes } from './routes/erasures.js';
import { feedbackRoutes } from './routes/feedback.js';
import { graphRoutes } from './routes/graph.js';
import { injectRoutes } from './routes/inject.js';
import { jobRoutes } from './routes/jobs.js';
import { keyRoutes } from './routes/keys.js';
import { logRoutes } from './routes/logs.js';
import { mcpRoutes } from './routes/mcp.js';
import { metricRoutes } from './routes/metrics.js';
import { noteRoutes } from './routes/notes.js';
import { otlpRoutes } from './routes/otlp.js';
import { resanitizeRoutes } from './routes/resanitize.js';
import { reviewRoutes } from './routes/reviews.js';
import { scratchpadRoutes } from './routes/scratchpads.js';
import { sessionRoutes } from './routes/sessions.js';
import { spaceRoutes } from './routes/spaces.js';
import { transferRoutes } from './routes/transfer.js';
import { undoRoutes } from './routes/undo.js';
import { whyRoutes } from './routes/why.js';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const KEYED_PATHS = ['/v1/*', '/otlp/*', '/mcp'];
const ROUTES = [
  logRoutes,
  otlpRoutes,
  sessionRoutes,
  dreamRoutes,
  noteRoutes,
  graphRoutes,
  injectRoutes,
  digestRoutes,
  scratchpadRoutes,
  feedbackRoutes,
  spaceRoutes,
  keyRoutes,
  reviewRoutes,
  undoRoutes,
  whyRoutes,
  effectRoutes,
  archiveRoutes,
  erasureRoutes,
  auditRoutes,
  resanitizeRoutes,
  transferRoutes,
  metricRoutes,
  jobRoutes,
  mcpRoutes,
  consoleRoutes,
];

/** The whole HTTP API. It knows no platform: serve its `fetch`, or call it. */
export function createApi(options: ApiOptions): Api {
  const { memory } = options;
  const api = new OpenAPIHono<ApiEnv>({
    defaultHook: (result) => {
      if (!result.success) throw invalidInput(result.error);
    },
  });
  api.onError((error, context) => problemResponse(error, context, memory.logger));
  api.notFound((context) => problemResponse(missingRoute(api, context), context, memory.logger));

  api.use(observe(options));
  api.use('/otlp/*', otlpFailures);
  const admission = admit(options);
  for (const path of KEYED_PATHS) api.use(path, privateAnswers, admission, limitBody);
  api.use('/v1/*', except('/v1/logs', shallowJson));
  for (const addRoutes of ROUTES) addRoutes(api, options);
  addPublicRoutes(api);
  return api;
}

function missingRoute(api: Api, context: Context): Error {
  const serves = (method: string): boolean =>
    api.router.match(method, context.req.path)[0].some(([[, route]]) => route.method === method);
  const allowed = METHODS.filter(serves).join(', ');
  if (!allowed) return new SomniError('not_found', 'There is no such route. /openapi.json lists them.');
  context.header('allow', allowed);
  return new HTTPException(405, { message: `This route takes ${allowed}.` });
}

function addPublicRoutes(api: Api): void {
  const health = z.object({ status: z.literal('ok'), version: z.string() });
  api.openapi(
    {
      method: 'get',
      path: '/health',
      summary: 'Liveness',
      security: [],
      responses: { 200: jsonResponse('Up.', health) },
    },
    (context) => context.json({ status: 'ok' as const, version: VERSION }, 200),
  );
  api.openAPIRegistry.registerComponent('securitySchemes', 'key', {
    type: 'http',
    scheme: 'bearer',
    description: "A key, or a token of the server's OpenID Connect provider.",
  });
  api.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'Somni', version: VERSION, description: 'Long-term memory for AI agents.' },
    security: [{ key: [] }],
  });
}
