import { type Expectation, type Key, keyOf, type Range, TABLE_LIMITS, type Write } from './table.js';

const PRINTABLE_ASCII = /^[ -~]*$/;

/** A write within the limits. It carries the JSON that was measured, so that no adapter makes it twice. */
export type CheckedWrite = { readonly key: Key; readonly expect?: Expectation } & (
  | { readonly action: 'put'; readonly json: string; readonly expiresAt?: number }
  | { readonly action: 'delete' | 'check' }
);

/** @throws RangeError when a part of the key is empty, too long or not printable ASCII */
export function checkKey({ partition, sort }: Key): void {
  checkKeyText('A partition key', partition, 1, TABLE_LIMITS.partitionBytes);
  checkKeyText('A sort key', sort, 1, TABLE_LIMITS.sortBytes);
}

/** @throws RangeError when a bound could not be part of a key, or the limit is not a count */
export function checkQuery(partition: string, { prefix = '', after = '', limit }: Range): void {
  checkKeyText('A partition key', partition, 1, TABLE_LIMITS.partitionBytes);
  checkKeyText("A query's `prefix`", prefix, 0, TABLE_LIMITS.sortBytes);
  checkKeyText("A query's `after`", after, 0, TABLE_LIMITS.sortBytes);
  if (!Number.isSafeInteger(limit) || limit < 0) {
    throw new RangeError(`A query's \`limit\` must be a whole number from 0 up, not ${limit}.`);
  }
}

/** @throws RangeError past `TABLE_LIMITS`, or when a key is malformed or repeats */
export function checkWrites(writes: readonly Write[]): CheckedWrite[] {
  checkAtMost('writes in a transaction', writes.length, TABLE_LIMITS.transactionWrites);
  const checked = writes.map(describeWrite);
  const keys = new Set<string>();
  let transactionBytes = 0;
  for (const write of checked) {
    checkKey(write.key);
    const name = `${write.key.partition}\n${write.key.sort}`;
    if (keys.has(name)) throw new RangeError(`The key ${JSON.stringify(write.key)} stands twice in one transaction.`);
    keys.add(name);
    const valueBytes = write.action === 'put' ? Buffer.byteLength(write.json) : 0;
    checkAtMost('bytes in a value', valueBytes, TABLE_LIMITS.valueBytes);
    transactionBytes += write.key.partition.length + write.key.sort.length + valueBytes;
  }
  checkAtMost('bytes in a transaction', transactionBytes, TABLE_LIMITS.transactionBytes);
  return checked;
}

function describeWrite(write: Write): CheckedWrite {
  // A caller may pass a whole row as a key. Its value must not reach an error message.
  const { partition, sort } = keyOf(write);
  const key = { partition, sort };
  if (!('put' in write)) return { action: 'delete' in write ? 'delete' : 'check', key, expect: write.expect };
  const { expect, expiresAt } = write;
  const json: string | undefined = JSON.stringify(write.value);
  if (json === undefined) throw new RangeError(`A row's value must be JSON, not ${typeof write.value}.`);
  if (expiresAt !== undefined && !Number.isFinite(expiresAt)) {
    throw new RangeError(`A row's \`expiresAt\` must be epoch milliseconds, not ${expiresAt}.`);
  }
  return { action: 'put', key, expect, json, expiresAt };
}

function checkKeyText(what: string, text: string, minBytes: number, maxBytes: number): void {
  if (!PRINTABLE_ASCII.test(text)) throw new RangeError(`${what} must hold printable ASCII only.`);
  if (text.length < minBytes || text.length > maxBytes) {
    throw new RangeError(`${what} must have ${minBytes} to ${maxBytes} bytes, not ${text.length}.`);
  }
}

function checkAtMost(what: string, count: number, limit: number): void {
  if (count > limit) throw new RangeError(`There may be at most ${limit} ${what}, not ${count}.`);
}
