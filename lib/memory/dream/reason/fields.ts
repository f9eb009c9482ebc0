import { z } from 'zod';
import { uniqueBy } from '../../collections.js';

/**
 * The parts of the model's answers. Limits and choices are stated in the schema, where a server can hold the model
 * to them, and are checked claim by claim: one bad item must not cost a whole answer.
 */
export const MAX_TEXT = 300;
export const MAX_PHRASE = 120;

const MOST_ITEMS = 50;

export const sentence = z.string().meta({ maxLength: MAX_TEXT });
export const phrase = z.string().meta({ maxLength: MAX_PHRASE });

export function oneOf(choices: readonly string[]): z.ZodString {
  return z.string().meta({ enum: [...choices] });
}

export function orNull<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  return schema.nullable().default(null);
}

/** Takes more items than were asked for, within reason, and an item that is repeated only once. */
export function listOf<Item>(item: z.ZodType<Item>, maxItems: number): z.ZodType<Item[]> {
  return z
    .array(item)
    .overwrite((items) => uniqueBy(items, (each) => JSON.stringify(each)))
    .refine((items) => items.length <= MOST_ITEMS)
    .meta({ maxItems });
}
