import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { CAPTURE_LIMITS, jsonSchema } from '../../memory/capture/log.js';
import { timeSchema } from '../../memory/capture/time.js';
import { scopeFor } from '../../memory/govern/access.js';
import { check, checkSchema } from '../../memory/inject/check.js';
import { DEFAULT_BUDGET_BYTES, MAX_BUDGET_BYTES } from '../../memory/inject/inject.js';
import { ITEM_KINDS, injectionSchema } from '../../memory/inject/injection.js';
import { recordUse } from '../../memory/inject/uses.js';
import { idSchema, tagsSchema } from '../../memory/scope.js';
import type { Api, ApiOptions } from '../api.js';
import { createInjector, explainingTo, nameSession } from '../injector.js';
import { jsonBody, jsonResponse, needs, noQuery, problems, scopeFields } from '../route.js';
import { saveUsesBeforeAnswer } from '../save-uses.js';

const askingFields = {
  dryRun: z.boolean().optional().describe('Answer as for a real request, and record nothing.'),
  explain: z.boolean().optional().describe('Add `explanation`: why each part is there, and what was left out.'),
};

const injectBody = z.strictObject({
  ...scopeFields,
  session: idSchema.optional(),
  task: z.string().regex(/\S/, 'must not be blank'),
  recent: z.array(z.string()).max(100).optional().describe('The last turns of the session.'),
  exclude: z.array(z.string().max(200)).max(10_000).optional().describe('Ids of items that the agent has seen.'),
  excludeSession: z.boolean().optional().describe('The agent still has all of `session`: give no passage of it.'),
  budgetBytes: z.int().min(0).max(MAX_BUDGET_BYTES).default(DEFAULT_BUDGET_BYTES),
  kinds: z.array(z.enum(ITEM_KINDS)).min(1).max(20).optional(),
  tags: tagsSchema.optional().describe('An item must have all of them.'),
  asOf: timeSchema.optional().describe('Answer with what held at this event time.'),
  scratchpad: idSchema.optional().describe('The name of a scratchpad of this space and user, to put first.'),
  ...askingFields,
});

const checkBody = z.strictObject({
  ...scopeFields,
  session: idSchema.optional(),
  tool: idSchema,
  input: jsonSchema.default({}),
  after: z
    .array(z.union([idSchema, z.object({ tool: idSchema, input: jsonSchema.optional() })]))
    .max(CAPTURE_LIMITS.requestEvents)
    .optional()
    .describe("The session's earlier calls: tools' names, or whole calls."),
  error: z.union([z.string(), z.boolean()]).optional().describe('The error of this call, to ask for known fixes.'),
  ...askingFields,
});

const injectRoute = createRoute({
  method: 'post',
  path: '/v1/inject',
  summary: 'Get the context for a task',
  ...needs('agent'),
  request: { query: noQuery, body: jsonBody(injectBody) },
  responses: { 200: jsonResponse('The memory that matters, within the budget.', injectionSchema), ...problems },
});

const checkRoute = createRoute({
  method: 'post',
  path: '/v1/check',
  summary: 'Check a tool call',
  ...needs('agent'),
  request: { query: noQuery, body: jsonBody(checkBody) },
  responses: { 200: jsonResponse('Warnings before a call, or known fixes after it failed.', checkSchema), ...problems },
});

export function injectRoutes(api: Api, options: ApiOptions): void {
  const { memory, afterUse } = options;
  const saving = afterUse ? { save: afterUse } : saveUsesBeforeAnswer(memory);
  const draftFor = createInjector(options, saving);
  api.openapi(injectRoute, async (context) => {
    const body = context.req.valid('json');
    const { session, dryRun, asOf } = body;
    const { scope, injection, offered } = await draftFor(context.var.presumedCaller, body);
    if (dryRun) return context.json(injection, 200);
    memory.metrics?.record('injections', 1);
    memory.metrics?.record('injectionHits', Number(injection.items.length > 0));
    memory.metrics?.record('injectionsDegraded', Number(injection.degraded));
    // A look at the past is no use of memory.
    if (!asOf) {
      memory.uses.injections.add(scope, memory.clock.now(), injection.items.length > 0);
      if (offered) recordUse(memory, { ...scope, session }, offered);
    }
    await saving.save();
    return context.json(injection, 200);
  });
  api.openapi(checkRoute, async (context) => {
    const { tool, input, after, error, explain, ...ids } = context.req.valid('json');
    const scope = scopeFor(context.var.caller, ids);
    nameSession(options, scope, ids.session);
    const sanitizer = await memory.spaces.sanitizer(scope);
    const asked = { ...ids, ...scope, explain: explainingTo(context.var.caller, explain) };
    const checked = await check(memory, sanitizer.request(asked, { tool, input, after, error }));
    // A session's check leaves a record also when all its warnings were withheld.
    if (!ids.dryRun && (checked.warnings.length > 0 || ids.session !== undefined)) await saving.save();
    return context.json(checked, 200);
  });
}
