import { createMcpHandler } from '@modelcontextprotocol/server';
import type { Somni } from '../../client/index.js';
import { createMcpServer } from './server.js';

/** Keeps nothing between requests and holds no stream open, so that any Lambda can answer any of them. */
export function answerMcp(request: Request, somni: Somni): Promise<Response> {
  return createMcpHandler(() => createMcpServer(somni), { maxSubscriptions: 0, keepAliveMs: 0 }).fetch(request);
}
