import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { requireSession } from '../../memory/capture/session-view.js';
import { SomniError } from '../../memory/errors.js';
import { type Principal, scopeFor, seesEveryUser } from '../../memory/govern/access.js';
import { reasonSchema } from '../../memory/govern/audit/audit.js';
import { type Erasure, type ErasureState, erasureOf, erasureSchema } from '../../memory/govern/erase/erasure.js';
import { readFence } from '../../memory/govern/erase/fence.js';
import { requestErasure, requestReplay } from '../../memory/govern/erase/request.js';
import type { Job, StoredJob } from '../../memory/govern/jobs/job.js';
import { getJob, readJob } from '../../memory/govern/jobs/job-store.js';
import { isRoot } from '../../memory/govern/keys/keys.js';
import { nameSchema } from '../../memory/govern/names.js';
import { type SessionRef, sessionKey } from '../../memory/scope.js';
import type { Api, ApiOptions } from '../api.js';
import { awaitJob } from '../await-job.js';
import { idParams, jsonBody, jsonResponse, needs, noQuery, problems, scopeFields } from '../route.js';

const accepted = { 202: jsonResponse('Read it again until it is `done` or `failed`.', erasureSchema), ...problems };

const start = createRoute({
  method: 'post',
  path: '/v1/erasures',
  summary: 'Erase a user, a space or a session',
  ...needs('admin'),
  request: {
    query: noQuery,
    body: jsonBody(
      z.strictObject({
        space: nameSchema.optional().describe('Alone: the whole space.'),
        user: nameSchema.optional().describe('Alone: this user in every space.'),
        session: nameSchema
          .optional()
          .describe('Only this session, of this `user` or of none, in `space` or `default`.'),
        reason: reasonSchema,
        replay: z.literal(true).optional().describe('Alone: erase again what a restore has brought back.'),
      }),
    ),
  },
  responses: accepted,
});

const read = createRoute({
  method: 'get',
  path: '/v1/erasures/{id}',
  summary: 'Read an erasure',
  ...needs('admin'),
  request: { params: idParams },
  responses: { 200: jsonResponse('Its state, and once it is `done` its receipt.', erasureSchema), ...problems },
});

const eraseSession = createRoute({
  method: 'delete',
  path: '/v1/sessions/{session}',
  summary: 'Erase a session',
  ...needs('admin'),
  request: {
    params: z.object({ session: nameSchema }),
    query: z.strictObject({ ...scopeFields, reason: reasonSchema }),
  },
  responses: accepted,
});

export function erasureRoutes(api: Api, options: ApiOptions): void {
  const { memory } = options;
  const answer = async ({ tenant }: Principal, asked: Job): Promise<Erasure> => {
    const { id } = await awaitJob(options, tenant, asked);
    return erasureOf((await getJob(memory.table, { tenant, id })) as StoredJob<ErasureState>);
  };

  // A mistyped id must not pass for an erasure. One that is half erased has no head, and can be asked for again.
  const requireKnown = async (caller: Principal, ref: SessionRef): Promise<void> => {
    if (!(await readFence(memory.table, [sessionKey(ref)])).job)
      await requireSession(memory, ref, seesEveryUser(caller));
  };

  api.openapi(start, async (context) => {
    const { caller } = context.var;
    const { replay, ...asked } = context.req.valid('json');
    if (asked.session !== undefined) await requireKnown(caller, { ...scopeFor(caller, asked), session: asked.session });
    if (replay && Object.keys(asked).length > 0)
      throw new SomniError('invalid_request', 'replay: takes no other field', 'replay');
    const job = await (replay ? requestReplay(memory, caller, isRoot(caller)) : requestErasure(memory, caller, asked));
    return context.json(await answer(caller, job), 202);
  });

  api.openapi(read, async (context) => {
    const stored = await readJob<ErasureState>(memory, context.var.caller, context.req.valid('param').id);
    if (stored.job.type !== 'erasure') throw new SomniError('not_found', 'There is no such erasure.');
    return context.json(erasureOf(stored), 200);
  });

  api.openapi(eraseSession, async (context) => {
    const { caller } = context.var;
    const query = context.req.valid('query');
    const ref = { ...scopeFor(caller, query), ...context.req.valid('param') };
    await requireKnown(caller, ref);
    return context.json(
      await answer(caller, await requestErasure(memory, caller, { ...ref, reason: query.reason })),
      202,
    );
  });
}
