import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { budgetSchema, changeSchema, type Dream, dreamSchema, isFinished } from '../../memory/dream/dream.js';
import { requestDream } from '../../memory/dream/schedule.js';
import { SomniError } from '../../memory/errors.js';
import { mayEnter, type Principal, scopeFor, seesEveryUser } from '../../memory/govern/access.js';
import type { SpaceRef } from '../../memory/scope.js';
import type { Api, ApiOptions } from '../api.js';
import {
  idParams,
  jsonBody,
  jsonResponse,
  needs,
  noQuery,
  pageFields,
  pageOf,
  problems,
  scopeFields,
} from '../route.js';

const CHANGES_INLINE = 100;

const reportSchema = dreamSchema
  .extend({ changes: z.array(changeSchema).describe(`Once it has finished, its first ${CHANGES_INLINE} changes.`) })
  .meta({ id: 'Dream' });

export type DreamReport = z.infer<typeof reportSchema>;

const start = createRoute({
  method: 'post',
  path: '/v1/dreams',
  summary: 'Ask for a dream',
  ...needs('reviewer'),
  request: {
    query: noQuery,
    body: {
      ...jsonBody(
        z.strictObject({
          space: scopeFields.space,
          budget: budgetSchema.partial().strict().optional(),
          replay: dreamSchema.shape.replay,
        }),
      ),
      required: false,
    },
  },
  responses: { 202: jsonResponse('Queued. Read it again until it is `done` or `failed`.', reportSchema), ...problems },
});

const list = createRoute({
  method: 'get',
  path: '/v1/dreams',
  summary: 'List dreams, newest first',
  ...needs('reviewer'),
  request: { query: z.strictObject({ space: scopeFields.space, ...pageFields }) },
  responses: { 200: jsonResponse('Their reports.', pageOf(dreamSchema)), ...problems },
});

const read = createRoute({
  method: 'get',
  path: '/v1/dreams/{id}',
  summary: 'Read a dream',
  ...needs('reviewer'),
  request: { params: idParams },
  responses: { 200: jsonResponse('Its report.', reportSchema), ...problems },
});

const changes = createRoute({
  method: 'get',
  path: '/v1/dreams/{id}/changes',
  summary: "Read a dream's diff",
  ...needs('reviewer'),
  request: { params: idParams, query: z.strictObject(pageFields) },
  responses: { 200: jsonResponse('Its changes, in order.', pageOf(changeSchema)), ...problems },
});

export function dreamRoutes(api: Api, { memory, annotate }: ApiOptions): void {
  const find = async (caller: Principal, id: string): Promise<Dream> => {
    requireWholeSpaces(caller);
    const dream = await memory.dreams.get({ tenant: caller.tenant, id });
    if (!dream || !mayEnter(caller, dream.space)) throw new SomniError('not_found', 'There is no such dream.');
    annotate?.({ dream: dream.id });
    return dream;
  };
  api.openapi(start, async (context) => {
    const body = context.req.valid('json');
    const dream = await requestDream(memory, spaceFor(context.var.caller, body), 'request', body.budget, body.replay);
    annotate?.({ dream: dream.id });
    return context.json({ ...dream, changes: [] }, 202);
  });
  api.openapi(list, async (context) => {
    const query = context.req.valid('query');
    return context.json(await memory.dreams.list(spaceFor(context.var.caller, query), query), 200);
  });
  api.openapi(read, async (context) => {
    const { caller } = context.var;
    const dream = await find(caller, context.req.valid('param').id);
    const ticket = { tenant: caller.tenant, id: dream.id };
    const page = isFinished(dream) ? await memory.dreams.changes(ticket, { limit: CHANGES_INLINE }) : undefined;
    return context.json({ ...dream, changes: page?.items ?? [] }, 200);
  });
  api.openapi(changes, async (context) => {
    const { caller } = context.var;
    const { id } = await find(caller, context.req.valid('param').id);
    return context.json(await memory.dreams.changes({ tenant: caller.tenant, id }, context.req.valid('query')), 200);
  });
}

function spaceFor(caller: Principal, asked: { space?: string }): SpaceRef {
  requireWholeSpaces(caller);
  return scopeFor(caller, asked);
}

function requireWholeSpaces(caller: Principal): void {
  if (seesEveryUser(caller)) return;
  throw new SomniError('forbidden', 'A dream covers every user of a space, and the key is tied to one.');
}
