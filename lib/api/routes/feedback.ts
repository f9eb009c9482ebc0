import { createRoute } from '@hono/zod-openapi';
import { feedbackReceiptSchema, feedbackSchema, giveFeedback } from '../../memory/notes/feedback.js';
import type { Api, ApiOptions } from '../api.js';
import { jsonBody, jsonResponse, needs, noQuery, problems, scopeFields } from '../route.js';

const give = createRoute({
  method: 'post',
  path: '/v1/feedback',
  summary: 'Say whether an injection, a check or a note helped',
  ...needs('agent'),
  request: {
    query: noQuery,
    body: jsonBody(
      feedbackSchema.extend({ ...scopeFields, space: scopeFields.space.describe('Default: that of the id.') }),
    ),
  },
  responses: { 200: jsonResponse('The notes that moved, and why others did not.', feedbackReceiptSchema), ...problems },
});

export function feedbackRoutes(api: Api, { memory, afterWrite }: ApiOptions): void {
  api.openapi(give, async (context) => {
    const receipt = await giveFeedback(memory, context.var.caller, context.req.valid('json'));
    if (receipt.moved.length > 0) await afterWrite?.();
    return context.json(receipt, 200);
  });
}
