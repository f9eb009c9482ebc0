export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** Null when a part is missing, so that a partial count is never reported as the whole. */
export function sumIfKnown(numbers: readonly (number | null | undefined)[]): number | null {
  return numbers.every((number) => typeof number === 'number') ? sum(numbers) : null;
}
