import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Somni } from '../../client/index.js';
import { MAX_BUDGET_BYTES } from '../../memory/inject/inject.js';
import { ITEM_KINDS } from '../../memory/inject/injection.js';
import { answer } from './answer.js';

const DEGRADED = 'Part of the search failed or was slow, so something may be missing.';

const inputSchema = z.strictObject({
  task: z.string().describe('The task or the question, in a sentence, with the names that it involves.'),
  kinds: z.array(z.enum(ITEM_KINDS)).optional().describe('Only these kinds. Default: all.'),
  budgetBytes: z.int().min(0).max(MAX_BUDGET_BYTES).optional().describe('The most to give back. Default: 4096.'),
});

export function addRecall(server: McpServer, somni: Somni): void {
  const description =
    'Get what earlier sessions learned that bears on a task: facts, preferences, pitfalls and procedures. Call it before you start on a task.';
  const annotations = { readOnlyHint: true, openWorldHint: false };
  server.registerTool('recall', { title: 'Recall', description, inputSchema, annotations }, async (input) => {
    const kinds = input.kinds?.length ? input.kinds : undefined;
    const found = await somni.inject({ ...input, kinds });
    const more = found.omitted > 0 ? [`${found.omitted} more did not fit. Raise budgetBytes to get them.`] : [];
    const remarks = [...more, ...(found.degraded ? [DEGRADED] : [])];
    if (!found.context) return answer(...(more.length > 0 ? [] : ['Nothing is remembered about this.']), ...remarks);
    const notes = found.items.map(({ source }) => ('note' in source ? source.note : '-'));
    return answer(
      found.context,
      ...remarks,
      `For feedback, this recall is ${found.id}. Its lines are: ${notes.join(' ')}`,
    );
  });
}
