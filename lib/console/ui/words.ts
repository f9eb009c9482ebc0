export { decimal, dollars, duration, type Format, percent, signed, size, whole } from '../../wording/amounts.js';
export { counted, details } from '../../wording/phrases.js';

/** `rolled_back` as "Rolled back". */
export function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}
