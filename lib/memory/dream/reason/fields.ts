import { z } from 'zod';

/**
 * The parts of the model's answers. Limits and choices are stated in the schema, where a server can hold the model
 * to them, and are checked claim by claim: one bad item must not cost a whole answer.
 */
export const MAX_TEXT = 300;
export const MAX_PHRASE = 120;

export const sentence = z.string().meta({ maxLength: MAX_TEXT });
export const phrase = z.string().meta({ maxLength: MAX_PHRASE });

export function oneOf(choices: readonly string[]): z.ZodString {
  return z.string().meta({ enum: [...choices] });
}

export function orNull<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  return schema.nullable().default(null);
}

/** A model that gives more than was asked for may give a few times as many. */
export function listOf<Item>(item: z.ZodType<Item>, maxItems: number): z.ZodType<Item[]> {
  return z
    .array(item)
    .refine((items) => items.length <= 10 * maxItems)
    .meta({ maxItems });
}
