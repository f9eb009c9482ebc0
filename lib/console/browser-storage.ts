/** `tab` ends with the tab. A browser may refuse either, and the console then works until it is reloaded. */
export type Lifetime = 'tab' | 'device';

function withStorage<Result>(lifetime: Lifetime, use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(lifetime === 'tab' ? sessionStorage : localStorage);
  } catch {
    return undefined;
  }
}

/** Deployments under different base paths of one domain share its storage. */
export function storageName(name: string): string {
  return `somni:${location.pathname}:${name}`;
}

export function recall(lifetime: Lifetime, name: string): string | undefined {
  return withStorage(lifetime, (storage) => storage.getItem(storageName(name))) ?? undefined;
}

export function remember(lifetime: Lifetime, name: string, value: string | undefined): void {
  withStorage(lifetime, (storage) =>
    value === undefined ? storage.removeItem(storageName(name)) : storage.setItem(storageName(name), value),
  );
}
