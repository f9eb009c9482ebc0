import { hashKey } from '../../scope.js';

const UNNAMED = /^unnamed-[\da-f]{16}$/;

/** A session id for input that names none, from what stays the same as the input grows. */
export function unnamedSession(...parts: readonly (string | undefined)[]): string {
  return `unnamed-${hashKey(...parts).slice(0, 16)}`;
}

/** Such an id gives way to one that the sender chose. */
export function isUnnamed(session: string): boolean {
  return UNNAMED.test(session);
}
