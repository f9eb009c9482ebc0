import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { MINUTE } from '../memory/ports/clock.js';
import type { ApiOptions } from './api.js';

const VALUES_KEPT = 10_000;
/** Bounds how late a former policy can mask a task for the embedder, and a revoked key can start a search. */
const PRESUME_FOR_MS = 5 * MINUTE;

/** A value as it was last read, to start work on while it is read again. */
export interface Presumed<Value> {
  readonly value: Value;
  readonly present: Promise<Value>;
}

export type Presume<Value> = (name: string, read: () => Promise<Value>) => Promise<Presumed<Value>>;

export function certain<Value>(value: Value): Presumed<Value> {
  return { value, present: Promise.resolve(value) };
}

/** Where storage is remote, the function that it returns waits for a read only if it has no recent value. */
export function createPresume<Value>({ memory: { clock }, isStorageRemote }: ApiOptions): Presume<Value> {
  if (!isStorageRemote) return async (_, read) => certain(await read());
  const lastRead = new LRUCache<string, { value: Value; at: number }>({ max: VALUES_KEPT });
  return async (name, read) => {
    const last = lastRead.get(name);
    const present = read();
    present.then(
      (value) => lastRead.set(name, { value, at: clock.now() }),
      () => lastRead.delete(name),
    );
    return { value: last && clock.now() - last.at < PRESUME_FOR_MS ? last.value : await present, present };
  };
}

/** The result of `work` on the present value. It must change nothing, as it runs again when the value has changed. */
export async function relyingOn<Value, Result>(
  { value, present }: Presumed<Value>,
  work: (value: Value) => Promise<Result>,
): Promise<Result> {
  const attempt = work(value);
  await Promise.allSettled([attempt]);
  const confirmed = await present;
  return confirmed === value || isDeepStrictEqual(confirmed, value) ? attempt : work(confirmed);
}
