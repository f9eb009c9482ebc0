import { z } from 'zod';
import { NOTE_KINDS } from '../notes/note.js';

export const ITEM_KINDS = [...NOTE_KINDS, 'passage'] as const;
export const MAX_LEFT_OUT = 50;

export const injectedItemSchema = z
  .object({
    id: z.string().describe('The same in every injection. Pass it in `exclude` once the agent has seen the item.'),
    kind: z.enum(ITEM_KINDS),
    text: z.string(),
    score: z.number().describe('From 0 to 1, relative to the best match for this task.'),
    at: z.string().describe('When it was said; for a note, when it was last supported.'),
    standing: z
      .enum(['verified', 'unconfirmed', 'said', 'outdated'])
      .describe(
        'A note is `verified` or `unconfirmed`. A passage was `said`, and is `outdated` once withdrawn or denied.',
      ),
    guidance: z.literal(true).optional().describe('In `auto` mode: the agent is to follow it, and not only weigh it.'),
    confirm: z.literal(true).optional().describe('A high-risk note. Ask a person before acting on it.'),
    source: z.union([
      z.object({ note: z.string(), version: z.int() }),
      z.object({ session: z.string(), event: z.string() }),
    ]),
  })
  .meta({ id: 'InjectedItem' });

const lineBytes = z.int().describe('The size of its line in UTF-8.');

const leftOutItemSchema = z
  .object({
    ...injectedItemSchema.shape,
    bytes: lineBytes,
    cause: z
      .enum(['budget', 'repeat', 'weak', 'excluded', 'holdout'])
      .describe('Only a reviewer is told of `holdout`.'),
    reason: z.string(),
  })
  .meta({ id: 'LeftOutItem' });

const explanationSchema = z
  .object({
    items: z
      .array(z.object({ id: z.string(), bytes: lineBytes, reasons: z.array(z.string()) }))
      .describe('One for each item, in its order.'),
    leftOut: z.array(leftOutItemSchema).describe(`At most ${MAX_LEFT_OUT}, best first, with some of each cause.`),
  })
  .meta({ id: 'InjectionExplanation' });

export const injectionSchema = z
  .object({
    id: z.string(),
    context: z.string().describe('The text for the agent to read. Empty when nothing is relevant.'),
    bytes: z.int().describe('The size of `context` in UTF-8.'),
    items: z
      .array(injectedItemSchema)
      .describe("One for each line of the context after the scratchpad's, in its order."),
    scratchpad: z
      .enum(['whole', 'shortened', 'omitted', 'missing'])
      .optional()
      .describe('How much of the scratchpad that was asked for fitted the budget, or that there is none.'),
    omitted: z.int().describe('Relevant items that were found, and did not fit the budget.'),
    degraded: z.boolean().describe('The embedder or the index failed or was slow, so something may be missing.'),
    explanation: explanationSchema.optional(),
  })
  .meta({ id: 'Injection' });

export type InjectedItem = z.infer<typeof injectedItemSchema>;
export type LeftOutItem = z.infer<typeof leftOutItemSchema>;
export type InjectionExplanation = z.infer<typeof explanationSchema>;
export type Injection = z.infer<typeof injectionSchema>;
