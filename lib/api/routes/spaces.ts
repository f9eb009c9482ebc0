import { createRoute } from '@hono/zod-openapi';
import pMap from 'p-map';
import { z } from 'zod';
import { hasRole, mayEnter, scopeFor } from '../../memory/govern/access.js';
import { changePolicy, policyChangeSchema } from '../../memory/govern/change-policy.js';
import { countReviews } from '../../memory/govern/review/review-store.js';
import { policySchema } from '../../memory/govern/space-store.js';
import { idSchema } from '../../memory/scope.js';
import type { Api, ApiOptions } from '../api.js';
import { jsonBody, jsonResponse, needs, pageFields, pageOf, problems } from '../route.js';

const SPACES_AT_ONCE = 8;
const MAX_REVIEWS_COUNTED = 100;

const spaceSchema = z
  .object({
    space: z.string(),
    pending: z.int().describe('Sessions that wait for the sanitizer or for a dream.'),
    arriving: z
      .int()
      .optional()
      .describe('Those of them whose logs are still on their way, counted up to 100. Absent when none are.'),
    reviews: z
      .int()
      .optional()
      .describe(`Pending reviews that the key could list, counted up to ${MAX_REVIEWS_COUNTED}. Absent when none are.`),
  })
  .meta({ id: 'Space' });

export type SpaceSummary = z.infer<typeof spaceSchema>;

const list = createRoute({
  method: 'get',
  path: '/v1/spaces',
  summary: 'List the spaces that hold a session or a note',
  ...needs('agent'),
  request: { query: z.strictObject(pageFields) },
  responses: { 200: jsonResponse('Those that the key may enter, in no order.', pageOf(spaceSchema)), ...problems },
});

const params = z.object({ space: idSchema });
const responses = { 200: jsonResponse("The space's policy.", policySchema), ...problems };

const read = createRoute({
  method: 'get',
  path: '/v1/spaces/{space}',
  summary: "Read a space's policy",
  ...needs('reviewer'),
  request: { params },
  responses,
});

const change = createRoute({
  method: 'patch',
  path: '/v1/spaces/{space}',
  summary: "Change a space's policy",
  ...needs('admin'),
  request: { params, body: jsonBody(policyChangeSchema) },
  responses,
});

export function spaceRoutes(api: Api, { memory }: ApiOptions): void {
  api.openapi(list, async (context) => {
    const { caller } = context.var;
    const { tenant } = caller;
    const page = await memory.spaces.list(tenant, (space) => mayEnter(caller, space), context.req.valid('query'));
    const reviewsIn = async (space: string): Promise<number> =>
      hasRole(caller, 'reviewer')
        ? countReviews(memory.table, { tenant, space }, { states: ['pending'], user: caller.user }, MAX_REVIEWS_COUNTED)
        : 0;
    const summarize = async (space: string): Promise<SpaceSummary> => ({
      space,
      pending: await memory.sessions.countWaiting({ tenant, space }),
      arriving: (await memory.sessions.countArriving({ tenant, space })) || undefined,
      reviews: (await reviewsIn(space)) || undefined,
    });
    return context.json({ ...page, items: await pMap(page.items, summarize, { concurrency: SPACES_AT_ONCE }) }, 200);
  });
  api.openapi(read, async (context) =>
    context.json(await memory.spaces.policy(scopeFor(context.var.caller, context.req.valid('param'))), 200),
  );
  api.openapi(change, async (context) => {
    const { space } = context.req.valid('param');
    return context.json(await changePolicy(memory, context.var.caller, space, context.req.valid('json')), 200);
  });
}
