import { onKeyChange, presentKey } from '../access/key.js';
import { recall, remember } from '../browser-storage.js';

/** Where the person has been. It can hold users' ids and words, so it ends with the key and with any erasure. */
const lastSearches = new Map<string, string>();

export function rememberView(path: string, space: string, search: string): void {
  lastSearches.set(JSON.stringify([path, space]), search);
}

export function lastSearchOf(path: string, space: string): string | undefined {
  return lastSearches.get(JSON.stringify([path, space]));
}

export function rememberSpace(space: string): void {
  remember('device', 'space', space);
}

export function lastSpace(): string | undefined {
  return recall('device', 'space');
}

export function forgetTrail(): void {
  lastSearches.clear();
  remember('device', 'space', undefined);
}

onKeyChange(() => (presentKey() ? lastSearches.clear() : forgetTrail()));
