import { z } from 'zod';
import { Somni } from '../../client/index.js';
import { scopeFor } from '../../memory/govern/access.js';
import { invalidInput } from '../../memory/validation.js';
import type { Api } from '../api.js';
import { scopeFields } from '../route.js';

const querySchema = z.strictObject(scopeFields);

/** MCP describes itself, so the OpenAPI document leaves it out. */
export function mcpRoutes(api: Api): void {
  api.all('/mcp', async (context) => {
    const query = querySchema.safeParse(context.req.query());
    if (!query.success) throw invalidInput(query.error);
    const { space, user } = scopeFor(context.var.caller, query.data);
    const somni = new Somni({
      url: 'http://in-process',
      key: context.req.header('authorization')?.replace(/^Bearer +/i, ''),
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
