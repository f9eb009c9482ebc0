import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { graphSchema, readGraph } from '../../memory/notes/read-graph.js';
import { reachOf } from '../../memory/notes/read-note.js';
import type { Api, ApiOptions } from '../api.js';
import { jsonResponse, needs, pageFields, problems, scopeFields } from '../route.js';

const read = createRoute({
  method: 'get',
  path: '/v1/graph',
  summary: 'Read the entities and relations of live notes',
  ...needs('agent'),
  request: {
    query: z.strictObject({
      ...scopeFields,
      entity: z.string().trim().min(1).max(200).optional().describe('Only the notes that name it.'),
      limit: pageFields.limit.describe('The most entities, and the most relations.'),
    }),
  },
  responses: { 200: jsonResponse("A reviewer who names no `user` gets every user's.", graphSchema), ...problems },
});

export function graphRoutes(api: Api, { memory }: ApiOptions): void {
  api.openapi(read, async (context) => {
    const { entity: asked, limit, ...ids } = context.req.valid('query');
    const reach = reachOf(context.var.caller, ids);
    const entity = asked === undefined ? undefined : (await memory.spaces.sanitizer(reach)).text(asked);
    return context.json(await readGraph(memory, reach, { entity, limit }), 200);
  });
}
