import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { budgetSchema, type Dream, dreamSchema } from '../../memory/dream/dream.js';
import { queueDream } from '../../memory/dream/request-dream.js';
import { type Principal, requireEveryUser, scopeFor } from '../../memory/govern/access.js';
import { auditWrites, entryBy } from '../../memory/govern/audit/audit.js';
import { diffEntrySchema } from '../../memory/govern/undo/diff.js';
import { diffOf, dreamReportSchema, findDream, reportDream } from '../../memory/govern/undo/dream-report.js';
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

const start = createRoute({
  method: 'post',
  path: '/v1/dreams',
  summary: 'Ask for a dream, or a preview of one',
  ...needs('reviewer'),
  request: {
    query: noQuery,
    body: {
      ...jsonBody(
        z.strictObject({
          space: scopeFields.space,
          budget: budgetSchema.partial().strict().optional(),
          replay: dreamSchema.shape.replay,
          dryRun: z.boolean().optional().describe('Give the diff that a dream would make, and change nothing.'),
        }),
      ),
      required: false,
    },
  },
  responses: {
    202: jsonResponse('Queued. Read it again until it is `done` or `failed`.', dreamReportSchema),
    ...problems,
  },
});

const list = createRoute({
  method: 'get',
  path: '/v1/dreams',
  summary: 'List dreams, newest first',
  ...needs('reviewer'),
  request: {
    query: z.strictObject({
      space: scopeFields.space,
      dryRun: z.enum(['true', 'false']).optional().describe('With `true`, previews in place of dreams.'),
      ...pageFields,
    }),
  },
  responses: { 200: jsonResponse('Their reports.', pageOf(dreamSchema)), ...problems },
});

const read = createRoute({
  method: 'get',
  path: '/v1/dreams/{id}',
  summary: 'Read a dream',
  ...needs('reviewer'),
  request: { params: idParams },
  responses: { 200: jsonResponse('Its report.', dreamReportSchema), ...problems },
});

const changes = createRoute({
  method: 'get',
  path: '/v1/dreams/{id}/changes',
  summary: "Read a dream's diff",
  ...needs('reviewer'),
  request: { params: idParams, query: z.strictObject(pageFields) },
  responses: { 200: jsonResponse('Its changes, in order.', pageOf(diffEntrySchema)), ...problems },
});

export function dreamRoutes(api: Api, { memory, annotate }: ApiOptions): void {
  const find = async (caller: Principal, id: string): Promise<Dream> => {
    const dream = await findDream(memory, caller, id);
    annotate?.({ dream: dream.id });
    return dream;
  };
  api.openapi(start, async (context) => {
    const { caller } = context.var;
    const { space, ...asked } = context.req.valid('json');
    const ref = spaceFor(caller, { space });
    const entry = entryBy(memory, caller, asked.dryRun ? 'dream.preview' : 'dream.request');
    const dream = await queueDream(memory, ref, {
      ...asked,
      cause: 'request',
      alongside: ({ id }) => auditWrites(ref, { ...entry, target: id }),
    });
    annotate?.({ dream: dream.id });
    return context.json({ ...dream, changes: [] }, 202);
  });
  api.openapi(list, async (context) => {
    const query = context.req.valid('query');
    const ref = spaceFor(context.var.caller, query);
    return context.json(
      await (query.dryRun === 'true' ? memory.dreams.previews(ref, query) : memory.dreams.list(ref, query)),
      200,
    );
  });
  api.openapi(read, async (context) => {
    const { caller } = context.var;
    return context.json(
      await reportDream(memory, caller.tenant, await find(caller, context.req.valid('param').id)),
      200,
    );
  });
  api.openapi(changes, async (context) => {
    const { caller } = context.var;
    const dream = await find(caller, context.req.valid('param').id);
    return context.json(await diffOf(memory, caller.tenant, dream, context.req.valid('query')), 200);
  });
}

function spaceFor(caller: Principal, asked: { space?: string }): SpaceRef {
  requireEveryUser(caller);
  return scopeFor(caller, asked);
}
