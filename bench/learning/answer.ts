import type { QueryResult } from './database.js';

/** A sum that ends on half a cent rounds either way, depending on the order of its terms. */
const ONE_CENT = 0.0101;

/** The result's only value, if it has exactly one. Numbers are rounded to two places. */
export function answerIn(result: QueryResult): string | undefined {
  if ('error' in result) return undefined;
  const [value, ...others] = result.rows.flat();
  if (value === undefined || value === null || others.length > 0) return undefined;
  return typeof value === 'number' ? String(Number(value.toFixed(2))) : value.trim() || undefined;
}

export function isSameAnswer(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase() || Math.abs(Number(one) - Number(other)) < ONE_CENT;
}
