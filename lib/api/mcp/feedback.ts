import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Somni } from '../../client/index.js';
import { answer } from './answer.js';

const inputSchema = z.strictObject({
  id: z.string().describe('The id of a recall or a check, or of one note (n_…).'),
  helpful: z.boolean().describe('False if it was wrong or misleading.'),
  why: z.string().optional(),
});

export function addFeedback(server: McpServer, somni: Somni): void {
  const description =
    'Say whether a recall, a warning or one note proved right. It raises or lowers the notes in later sessions.';
  const annotations = { destructiveHint: false, openWorldHint: false };
  server.registerTool(
    'feedback',
    { title: 'Give feedback', description, inputSchema, annotations },
    async ({ id, helpful, why }) => {
      const subject = id.startsWith('n_') ? 'note' : id.startsWith('c_') ? 'check' : 'injection';
      const body = { [subject]: id, helpful, text: why || undefined };
      const { moved, unmoved } = await somni.feedback(body);
      const lines = [
        ...moved.map(({ note, status, confidence }) => `${note}: ${status}, confidence ${confidence.toFixed(2)}.`),
        ...unmoved.map(({ note, reason }) => `${note} is unchanged: ${reason}`),
      ];
      return answer(...(lines.length > 0 ? lines : ['It held no note, so nothing has changed.']));
    },
  );
}
