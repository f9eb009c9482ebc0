import type { MiddlewareHandler } from 'hono';
import { z } from 'zod';
import { CAPTURE_LIMITS } from '../memory/capture/log.js';
import { SomniError } from '../memory/errors.js';
import { type Role, requireRole } from '../memory/govern/access.js';
import { nameSchema } from '../memory/govern/names.js';
import { nestsDeeperThan } from '../memory/json.js';
import { idSchema } from '../memory/scope.js';
import { invalidInput } from '../memory/validation.js';
import type { ApiEnv } from './api.js';
import { problemSchema } from './problem.js';

interface JsonContent<Schema> {
  content: { 'application/json': { schema: Schema } };
}

export const scopeFields = {
  space: nameSchema.optional().describe('Default: `default`.'),
  user: nameSchema.optional(),
};

export const pageFields = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().optional().describe('The `next` of the page before.'),
};

/** Where the body names the scope. To ignore a `?user=` there would act for the whole space. */
export const noQuery = z.strictObject({});

export const idParams = z.object({ id: idSchema });

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export function jsonBody<Schema extends z.ZodType>(schema: Schema): JsonContent<Schema> & { required: true } {
  return { required: true, content: { 'application/json': { schema } } };
}

export function jsonResponse<Schema extends z.ZodType>(
  description: string,
  schema: Schema,
): JsonContent<Schema> & { description: string } {
  return { description, content: { 'application/json': { schema } } };
}

export const problems = {
  default: { description: 'An RFC 9457 problem.', content: { 'application/problem+json': { schema: problemSchema } } },
};

/** Checks a route's role before its input, and states it in the OpenAPI document. */
export function needs(role: Role): { description: string; middleware: MiddlewareHandler<ApiEnv> } {
  return {
    description: `Needs the ${role} role.`,
    middleware: async (context, next) => {
      requireRole(context.var.caller, role);
      await next();
    },
  };
}

/** For a route that is registered by hand, and so has no validator. */
export function validated<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw invalidInput(result.error);
}

/** Refuses a body that is too deep before any recursive code meets it. */
export const shallowJson: MiddlewareHandler = async (context, next) => {
  if (context.req.method !== 'GET' && /json/i.test(context.req.header('content-type') ?? '')) {
    // The route's validator reports a body that is not JSON.
    const body: unknown = await context.req.json().catch(() => undefined);
    if (nestsDeeperThan(body, CAPTURE_LIMITS.jsonDepth)) {
      throw new SomniError('invalid_request', `JSON may nest at most ${CAPTURE_LIMITS.jsonDepth} deep`);
    }
  }
  await next();
};
