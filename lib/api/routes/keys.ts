import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { authorOf } from '../../memory/govern/access.js';
import {
  keyActSchema,
  keyChangeSchema,
  keyRequestSchema,
  rotationSchema,
} from '../../memory/govern/keys/key-requests.js';
import { apiKeySchema } from '../../memory/govern/keys/key-store.js';
import { changeKey, createKey, listKeys, revokeKey, rotateKey } from '../../memory/govern/keys/keys.js';
import type { Api, ApiOptions } from '../api.js';
import { idParams, jsonBody, jsonResponse, needs, noQuery, pageFields, pageOf, problems } from '../route.js';

const { tenant } = keyActSchema.shape;
const issued = jsonResponse(
  'The key. Its secret, `key`, is shown only this once.',
  apiKeySchema.extend({ key: z.string() }),
);

const callerSchema = apiKeySchema
  .pick({ tenant: true, role: true, spaces: true, user: true })
  .extend({ author: z.string().describe('How versions and the audit name the caller.') })
  .meta({ id: 'Caller' });

export type Caller = z.infer<typeof callerSchema>;

const create = createRoute({
  method: 'post',
  path: '/v1/keys',
  summary: 'Create a key',
  ...needs('admin'),
  request: { query: noQuery, body: jsonBody(keyRequestSchema) },
  responses: { 201: issued, ...problems },
});

const list = createRoute({
  method: 'get',
  path: '/v1/keys',
  summary: 'List keys',
  ...needs('admin'),
  request: { query: z.strictObject({ tenant, ...pageFields }) },
  responses: { 200: jsonResponse('The keys, without their secrets.', pageOf(apiKeySchema)), ...problems },
});

const change = createRoute({
  method: 'patch',
  path: '/v1/keys/{id}',
  summary: "Change a key's role, name, spaces or expiry",
  ...needs('admin'),
  request: { params: idParams, query: noQuery, body: jsonBody(keyChangeSchema) },
  responses: { 200: jsonResponse('The key, as its next request will find it.', apiKeySchema), ...problems },
});

const rotate = createRoute({
  method: 'post',
  path: '/v1/keys/{id}/rotate',
  summary: 'Give a key a new secret',
  ...needs('admin'),
  request: { params: idParams, query: noQuery, body: { ...jsonBody(rotationSchema), required: false } },
  responses: { 200: issued, ...problems },
});

const revoke = createRoute({
  method: 'delete',
  path: '/v1/keys/{id}',
  summary: 'Revoke a key',
  ...needs('admin'),
  request: { params: idParams, query: keyActSchema },
  responses: { 200: jsonResponse('The key that no longer works.', apiKeySchema), ...problems },
});

const me = createRoute({
  method: 'get',
  path: '/v1/me',
  summary: 'Say what this key or token may do',
  ...needs('agent'),
  request: { query: noQuery },
  responses: { 200: jsonResponse("The caller's rights.", callerSchema), ...problems },
});

export function keyRoutes(api: Api, { memory }: ApiOptions): void {
  api.openapi(create, async (context) =>
    context.json(await createKey(memory, context.var.caller, context.req.valid('json')), 201),
  );
  api.openapi(list, async (context) =>
    context.json(await listKeys(memory, context.var.caller, context.req.valid('query')), 200),
  );
  api.openapi(change, async (context) => {
    const { id } = context.req.valid('param');
    return context.json(await changeKey(memory, context.var.caller, id, context.req.valid('json')), 200);
  });
  api.openapi(rotate, async (context) => {
    const { id } = context.req.valid('param');
    return context.json(await rotateKey(memory, context.var.caller, id, context.req.valid('json')), 200);
  });
  api.openapi(revoke, async (context) => {
    const { id } = context.req.valid('param');
    const query = context.req.valid('query');
    return context.json(await revokeKey(memory, context.var.caller, id, query.tenant, query.reason), 200);
  });
  api.openapi(me, (context) => {
    const { caller } = context.var;
    const { role, spaces, user } = caller;
    return context.json(
      { author: authorOf(caller), tenant: caller.tenant, role, spaces: spaces && [...spaces], user },
      200,
    );
  });
}
