import { toJson } from '../json.js';

/** A model may write an object's keys in another order, and a database may store them so. */
export function inKeyOrder(input: unknown): string {
  const sorted = (_key: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify(JSON.parse(toJson(input), sorted));
}

/** Two 32-bit multiplicative hashes. It need only tell one session's events apart, at once, in any runtime. */
export function hash(identity: readonly string[]): string {
  const text = JSON.stringify(identity);
  const lanes = [0x01000193, 0x5bd1e995].map((multiplier) => {
    let state = text.length;
    for (let index = 0; index < text.length; index++) {
      state = Math.imul(state ^ text.charCodeAt(index), multiplier);
      state ^= state >>> 15;
    }
    return (state >>> 0).toString(16).padStart(8, '0');
  });
  return lanes.join('');
}
