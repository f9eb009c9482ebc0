import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Note, Somni } from '../../client/index.js';
import { LIVE_STATUSES } from '../../memory/notes/note.js';
import { answer } from './answer.js';

type Written = Note & { readonly existed?: true };

const inputSchema = z
  .strictObject({
    text: z.string().describe('One lasting thing, in a sentence that makes sense by itself.'),
    kind: z
      .enum(['fact', 'preference', 'pitfall', 'procedure'])
      .optional()
      .describe('Default: fact, or pitfall with a tool.'),
    tool: z.string().optional().describe('For a call that fails: the name of the tool.'),
    inputHas: z
      .string()
      .optional()
      .describe("With a tool: words of the call's input by which to know the mistake again."),
    fix: z.string().optional().describe('What to do instead.'),
    tags: z.array(z.string()).optional(),
  })
  .refine(({ tool, inputHas }) => !tool === !inputHas, 'Give `tool` and `inputHas` together, or neither.');

export function addRemember(server: McpServer, somni: Somni): void {
  const description =
    'Keep something for later sessions: a fact, what the user prefers, a procedure, or a tool call that failed and its fix. Not for what matters only now.';
  const annotations = { destructiveHint: false, idempotentHint: true, openWorldHint: false };
  server.registerTool('remember', { title: 'Remember', description, inputSchema, annotations }, async (input) => {
    const { tool, inputHas, fix, ...content } = input;
    const trigger = tool ? { tool, when: [{ has: inputHas }] } : undefined;
    const write = (once: boolean): Promise<Written> =>
      somni.addNote({ ...content, fix: fix || undefined, trigger, once });
    const first = await write(true);
    // What has lapsed or was replaced can be true again.
    const note = first.status === 'expired' || first.status === 'superseded' ? await write(false) : first;
    return answer(outcomeOf(note));
  });
}

function outcomeOf({ id, status, existed, reason }: Written): string {
  if (!LIVE_STATUSES.includes(status))
    return `Not in use: ${id} is ${status}. ${existed ? 'A person can restore it.' : reason}`;
  return existed
    ? `Already remembered, as ${id}.`
    : `Remembered as ${id}. It counts as unconfirmed until it is borne out.`;
}
