import { z } from 'zod';
import { Somni } from '../../client/index.js';
import { scopeFor } from '../../memory/govern/access.js';
import type { Api } from '../api.js';
import { bearerOf } from '../identify.js';
import { scopeFields, validated } from '../route.js';

const querySchema = z.strictObject(scopeFields);

/** MCP describes itself, so the OpenAPI document leaves it out. */
export function mcpRoutes(api: Api): void {
  api.all('/mcp', async (context) => {
    const { space, user } = scopeFor(context.var.caller, validated(querySchema, context.req.query()));
    const somni = new Somni({
      url: 'http://in-process',
      key: bearerOf(context.req.header('authorization')),
      role: 'agent',
      space,
      user,
      retries: 0,
      fetch: async (url, init) => api.request(url, init),
    });
    // The SDK is slow to load, and most processes never need it.
    const { answerMcp } = await import('../mcp/http.js');
    return answerMcp(context.req.raw, somni);
  });
}
