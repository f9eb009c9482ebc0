import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { scopeFor } from '../../memory/govern/access.js';
import { nameSchema } from '../../memory/govern/names.js';
import {
  putScratchpad,
  readScratchpad,
  scratchpadInputSchema,
  scratchpadSchema,
} from '../../memory/inject/scratchpad.js';
import { reachOf } from '../../memory/notes/read-note.js';
import type { Api, ApiOptions } from '../api.js';
import { jsonBody, jsonResponse, needs, noQuery, pageFields, pageOf, problems, scopeFields } from '../route.js';

const params = z.object({ name: nameSchema });

const put = createRoute({
  method: 'put',
  path: '/v1/scratchpads/{name}',
  summary: 'Write a scratchpad, whole',
  ...needs('agent'),
  request: { params, query: noQuery, body: jsonBody(scratchpadInputSchema.extend(scopeFields)) },
  responses: { 200: jsonResponse('As it was stored, sanitized.', scratchpadSchema), ...problems },
});

const list = createRoute({
  method: 'get',
  path: '/v1/scratchpads',
  summary: 'List scratchpads',
  ...needs('agent'),
  request: { query: z.strictObject({ ...scopeFields, ...pageFields }) },
  responses: {
    200: jsonResponse("A reviewer who names no `user` gets every user's.", pageOf(scratchpadSchema)),
    ...problems,
  },
});

const read = createRoute({
  method: 'get',
  path: '/v1/scratchpads/{name}',
  summary: 'Read a scratchpad',
  ...needs('agent'),
  request: { params, query: z.strictObject(scopeFields) },
  responses: { 200: jsonResponse('As it was last written.', scratchpadSchema), ...problems },
});

const remove = createRoute({
  method: 'delete',
  path: '/v1/scratchpads/{name}',
  summary: 'Delete a scratchpad',
  ...needs('agent'),
  request: { params, query: z.strictObject(scopeFields) },
  responses: { 200: jsonResponse('What it held.', scratchpadSchema), ...problems },
});

export function scratchpadRoutes(api: Api, { memory }: ApiOptions): void {
  api.openapi(put, async (context) => {
    const { space, user, ...content } = context.req.valid('json');
    const scope = scopeFor(context.var.caller, { space, user });
    return context.json(await putScratchpad(memory, scope, context.req.valid('param').name, content), 200);
  });
  api.openapi(list, async (context) => {
    const query = context.req.valid('query');
    return context.json(await memory.scratchpads.list(reachOf(context.var.caller, query), query), 200);
  });
  api.openapi(read, async (context) => {
    const scope = scopeFor(context.var.caller, context.req.valid('query'));
    return context.json(await readScratchpad(memory, scope, context.req.valid('param').name), 200);
  });
  api.openapi(remove, async (context) => {
    const scope = scopeFor(context.var.caller, context.req.valid('query'));
    const scratchpad = await readScratchpad(memory, scope, context.req.valid('param').name);
    await memory.scratchpads.delete(scope, scratchpad.name);
    return context.json(scratchpad, 200);
  });
}
