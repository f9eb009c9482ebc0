import { z } from 'zod';
import { idSchema } from '../scope.js';

/** In a phrase, this stands for any one word. */
export const ANY_WORD = '<word>';
const MAX_TRIGGER_LENGTH = 16_000;
export const MAX_ALTERNATIVES = 100;
export const MAX_CONDITIONS = 10;
export const MAX_KNOWN_NAMES = 1000;
export const MAX_LEADS = 40;
export const MAX_PHRASES = 40;

const phraseSchema = z.string().max(300).regex(/\S/, 'must not be blank');
const phrasesSchema = z.union([phraseSchema, z.array(phraseSchema).min(1).max(MAX_PHRASES)]);
const TESTS = [
  'has',
  'hasAny',
  'lacks',
  'runs',
  'equals',
  'isAny',
  'startsWith',
  'missing',
  'above',
  'below',
  'unknown',
  'unbalanced',
] as const;

const vocabularySchema = z.strictObject({
  after: z
    .array(phraseSchema)
    .min(1)
    .max(MAX_LEADS)
    .describe('Single words or symbols, after which a name is looked up.'),
  known: z.array(phraseSchema).max(MAX_KNOWN_NAMES),
});

const conditionSchema = z
  .strictObject({
    field: phraseSchema.optional().describe('A path in the input, such as `items[].id`. Default: any field.'),
    has: phrasesSchema.optional().describe('A phrase; or several, in this order and inside the same brackets.'),
    hasAny: z.array(phraseSchema).min(1).max(MAX_ALTERNATIVES).optional(),
    lacks: phraseSchema.optional(),
    runs: z.array(phraseSchema).min(1).max(MAX_ALTERNATIVES).optional().describe('A command opens with one of these.'),
    isAny: z.array(phraseSchema).min(1).max(MAX_ALTERNATIVES).optional().describe('A whole value is one of these.'),
    equals: z.union([z.string().max(300), z.number(), z.boolean(), z.null()]).optional(),
    startsWith: phraseSchema.optional(),
    missing: z.boolean().optional().describe('Whether `field` is absent.'),
    above: z.number().optional(),
    below: z.number().optional(),
    unknown: vocabularySchema
      .optional()
      .describe('A name outside quotes stands only `after` these, and is not `known`.'),
    unbalanced: z.literal(true).optional().describe('A bracket outside quotes lacks its partner.'),
  })
  .refine((condition) => TESTS.some((test) => condition[test] !== undefined), `needs one of ${TESTS.join(', ')}`)
  .refine(({ field, missing }) => missing === undefined || field !== undefined, '`missing` needs a `field`')
  .meta({ id: 'Condition' });

const conditionsSchema = z.array(conditionSchema).max(MAX_CONDITIONS);
const earlierCallSchema = z.union([idSchema, z.strictObject({ tool: idSchema, when: conditionsSchema })]);

export const triggerSchema = z
  .strictObject({
    tool: idSchema,
    when: conditionsSchema.optional().describe('All must hold for the input.'),
    after: earlierCallSchema.optional().describe('Such a call came earlier in the session.'),
    unlessAfter: earlierCallSchema.optional().describe('No such call came earlier in the session.'),
    error: phrasesSchema.optional().describe('After a failure: phrases, in order, of the error that it fixes.'),
  })
  .refine(
    (trigger) => JSON.stringify(trigger).length <= MAX_TRIGGER_LENGTH,
    `must be at most ${MAX_TRIGGER_LENGTH} characters`,
  )
  .meta({ id: 'Trigger' });

export type Condition = z.infer<typeof conditionSchema>;
export type Vocabulary = z.infer<typeof vocabularySchema>;
export type EarlierCallPattern = z.infer<typeof earlierCallSchema>;
export type Trigger = z.infer<typeof triggerSchema>;

/** False for a trigger that knows only an error, and so can speak only after a failure. */
export function foresees({ when = [], after, unlessAfter, error }: Trigger): boolean {
  return error === undefined || when.length > 0 || after !== undefined || unlessAfter !== undefined;
}
