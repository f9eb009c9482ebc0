import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { renderWarnings, type Somni } from '../../client/index.js';
import { answer } from './answer.js';

const inputSchema = z.strictObject({
  tool: z.string().describe('The name of the tool that you will call.'),
  input: z.union([z.looseObject({}), z.string()]).describe('Its arguments, as you will pass them.'),
  after: z.array(z.string()).optional().describe('The tools that you have called so far.'),
  error: z.string().optional().describe('If the call has failed: its error, to get known fixes.'),
});

export function addCheck(server: McpServer, somni: Somni): void {
  const description =
    'Ask whether a call to another tool is known to fail or is forbidden, before you make it. After a call has failed, give its error to get a known fix.';
  const annotations = { readOnlyHint: true, openWorldHint: false };
  server.registerTool('check', { title: 'Check a call', description, inputSchema, annotations }, async (input) => {
    const { id, warnings } = await somni.check(input);
    if (warnings.length === 0) return answer(input.error ? 'No fix is known.' : 'No warning.');
    const isBlocked = !input.error && warnings.some(({ action }) => action === 'block');
    const notes = warnings.map(({ note }) => note).join(' ');
    return answer(
      renderWarnings(warnings, isBlocked ? 'Do not make this call:' : undefined),
      `For feedback, this check is ${id}. Its warnings are: ${notes}`,
    );
  });
}
