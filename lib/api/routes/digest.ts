import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { scopeFor } from '../../memory/govern/access.js';
import { digest, digestSchema, MAX_DIGEST_BYTES } from '../../memory/inject/digest.js';
import { MAX_BUDGET_BYTES } from '../../memory/inject/inject.js';
import type { Api, ApiOptions } from '../api.js';
import { jsonResponse, needs, problems, scopeFields } from '../route.js';

const budgetBytes = z.coerce.number().int().min(1).max(MAX_BUDGET_BYTES).default(MAX_DIGEST_BYTES);

const read = createRoute({
  method: 'get',
  path: '/v1/digest',
  summary: 'Get the reference page for a system prompt',
  ...needs('agent'),
  request: { query: z.strictObject({ ...scopeFields, budgetBytes }) },
  responses: {
    200: jsonResponse('Confirmed notes, and then unconfirmed ones, within the budget.', digestSchema),
    304: { description: 'It still has the `ETag` that `If-None-Match` names.' },
    ...problems,
  },
});

export function digestRoutes(api: Api, { memory }: ApiOptions): void {
  api.openapi(read, async (context) => {
    const query = context.req.valid('query');
    const page = await digest(memory, scopeFor(context.var.caller, query), query.budgetBytes);
    context.header('etag', page.etag);
    context.header('cache-control', 'private, no-cache');
    const isKnown = context.req.header('if-none-match')?.includes(page.etag.replace(/^W\//, ''));
    return isKnown ? context.body(null, 304) : context.json(page, 200);
  });
}
