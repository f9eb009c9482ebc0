/** Suits the MiniLM and MPNet sentence models, whose unrelated texts score near 0. It is measured on no other. */
export const DEFAULT_SIMILARITY_FLOOR = 0.3;
export const TITAN_DIMENSIONS: readonly number[] = [256, 512, 1024];

/** Ends on a whole character, and replaces half characters, which are not UTF-8. */
export function firstBytes(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  return text.slice(0, read).toWellFormed();
}

/** Undefined for a vector that has no direction. */
export function unitVector(values: readonly number[]): Float32Array | undefined {
  const vector = Float32Array.from(values);
  const length = Math.hypot(...vector);
  return length > 0 && Number.isFinite(length) ? vector.map((value) => value / length) : undefined;
}
