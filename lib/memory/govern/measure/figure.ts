import { z } from 'zod';

const figureSchema = z
  .object({
    value: z.number().nullable().describe('Null when no data gives it.'),
    n: z.int().describe('How many it was computed from.'),
    unknown: z.string().optional().describe('Why there is no value.'),
  })
  .meta({ id: 'Figure' });

export type Figure = z.infer<typeof figureSchema>;

export function unknown(reason: string): Figure {
  return { value: null, n: 0, unknown: reason };
}

/** A sum over `n` things, for each of them. It keeps ten digits, which drops only the noise of binary fractions. */
export function mean(sum: number | undefined, n: number | undefined, ifNone: string): Figure {
  return n ? known((sum ?? 0) / n, n) : unknown(ifNone);
}

export function known(value: number, n: number): Figure {
  return { value: Number.isInteger(value) ? value : Number(value.toPrecision(10)), n };
}

/** A schema with one figure for each definition. */
export function figuresSchema<Name extends string>(
  definitions: Record<Name, string>,
): z.ZodObject<Record<Name, typeof figureSchema>> {
  const shape = Object.entries<string>(definitions).map(([name, text]) => [name, figureSchema.describe(text)]);
  return z.object(Object.fromEntries(shape) as Record<Name, typeof figureSchema>);
}
