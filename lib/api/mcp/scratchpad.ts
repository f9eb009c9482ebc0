import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Somni } from '../../client/index.js';
import { oneLine } from '../../memory/inject/render.js';
import { WRAPPER_TAG } from '../../memory/inject/wrapper.js';
import { answer } from './answer.js';

const MOST_LISTED = 100;

const inputSchema = z.strictObject({
  action: z.enum(['read', 'write', 'delete', 'list']).describe('A write replaces the whole scratchpad.'),
  name: z
    .string()
    .min(1)
    .refine((name) => name.isWellFormed(), 'must not hold half a character')
    .default('main')
    .describe('One for each piece of work.'),
  goal: z.string().optional(),
  done: z.array(z.string()).optional().describe('The steps that are finished.'),
  next: z.array(z.string()).optional().describe('The steps that are left.'),
  values: z.looseObject({}).optional().describe('What you have found so far, by name.'),
});

export function addScratchpad(server: McpServer, somni: Somni): void {
  const description =
    'Working memory for a long task: write down the goal and your progress, and read them to resume. It expires 7 days after the last write.';
  const annotations = { idempotentHint: true, openWorldHint: false };
  server.registerTool(
    'scratchpad',
    { title: 'Scratchpad', description, inputSchema, annotations },
    async ({ action, name, ...content }) => {
      if (action === 'list') return answer(await listed(somni));
      if (action === 'write') {
        const { expiresAt } = await somni.putScratchpad(name, content);
        return answer(`Written. It is kept until ${expiresAt.slice(0, 10)}.`);
      }
      const { goal, done, next, values } = await (action === 'read'
        ? somni.getScratchpad(name)
        : somni.deleteScratchpad(name));
      return answer(action === 'read' ? shown([{ goal, done, next, values }]) : 'Deleted.');
    },
  );
}

async function listed(somni: Somni): Promise<string> {
  const found: object[] = [];
  for await (const { name, goal } of somni.scratchpads()) {
    if (found.push({ name, goal }) === MOST_LISTED) break;
  }
  return found.length > 0 ? shown(found) : 'There is no scratchpad.';
}

/** In the wrapper, so that a log of this answer is no evidence. */
function shown(values: readonly object[]): string {
  return [`<${WRAPPER_TAG}>`, ...values.map((value) => oneLine(JSON.stringify(value))), `</${WRAPPER_TAG}>`].join('\n');
}
