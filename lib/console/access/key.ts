import { useSyncExternalStore } from 'react';
import { type Lifetime, recall, remember, storageName } from '../browser-storage.js';

export interface KeyState {
  readonly key?: string;
  /** Why the last key stopped working. */
  readonly refusal?: string;
}

const stored = (): string | undefined => recall('tab', 'key') ?? recall('device', 'key');
const listeners = new Set<() => void>();
let state: KeyState = { key: stored() };

function change(next: KeyState): void {
  state = next;
  for (const listener of listeners) listener();
}

// Signing in or out in one tab does so in the others that share its key.
addEventListener('storage', ({ key }) => {
  if (key === storageName('key') && !recall('tab', 'key')) change({ key: stored() });
});

export function presentKey(): string | undefined {
  return state.key;
}

export function signIn(key: string, lifetime: Lifetime): void {
  remember('tab', 'key', undefined);
  remember(lifetime, 'key', key);
  change({ key });
}

/** A refused key is forgotten alone: another tab may have stored a good one meanwhile. */
export function signOut(refusal?: string): void {
  for (const lifetime of ['tab', 'device'] as const) {
    if (!refusal || recall(lifetime, 'key') === state.key) remember(lifetime, 'key', undefined);
  }
  change({ refusal });
}

export function onKeyChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useKey(): KeyState {
  return useSyncExternalStore(onKeyChange, () => state);
}
