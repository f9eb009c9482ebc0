import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { chunks } from '../../lib/memory/collections.js';
import { type Clock, SECOND } from '../../lib/memory/ports/clock.js';
import {
  type Key,
  type Range,
  TABLE_LIMITS,
  type Table,
  type Write,
  WriteConflict,
} from '../../lib/memory/ports/table.js';
import { AWKWARD_JSON, type Factory, type Time } from './fixture.js';

export interface TableFixture extends Time {
  readonly table: Table;
  /** The clock that the table judges expiry by. */
  readonly clock: Clock;
}

const key = (sort: string, partition = 'p'): Key => ({ partition, sort });
const numberedKeys = (count: number): Key[] => Array.from({ length: count }, (_, n) => key(`${n}`.padStart(4, '0')));
const puts = (keys: readonly Key[], value: unknown = 1): Write[] => keys.map((put) => ({ put, value }));
/** Text whose JSON, quotes included, has this many bytes. */
const textOfBytes = (bytes: number): string => 'x'.repeat(bytes - 2);
const [A, B, C] = [key('a'), key('b'), key('c')];

async function values(table: Table, ...keys: Key[]): Promise<unknown[]> {
  return (await table.get(keys)).map((row) => row?.value);
}

async function sortKeys(table: Table, range: Range): Promise<string[]> {
  return (await table.query('p', range)).map((row) => row.sort);
}

export function tableContract(create: Factory<TableFixture>): void {
  describe('get', () => getContract(create));
  describe('query', () => queryContract(create));
  describe('transact', () => transactContract(create));
  describe('expiry', () => expiryContract(create));
  describe('limits', () => limitsContract(create));
}

function getContract(create: Factory<TableFixture>): void {
  it('gives one result a key, in the order asked', async () => {
    const { table } = await create();
    const stamp = await table.transact([...puts([A], 'first'), ...puts([B], 'second')]);
    const [first, second] = [
      { ...A, value: 'first', stamp },
      { ...B, value: 'second', stamp },
    ];
    expect(await table.get([B, C, A, B, key('a', 'other')])).toEqual([second, undefined, first, second, undefined]);
    expect(await table.get([A])).toEqual([first]);
    expect(await table.get([C])).toEqual([undefined]);
    expect(await table.get([])).toEqual([]);
  });

  it('takes hundreds of keys', async () => {
    const { table } = await create();
    const keys = numberedKeys(250);
    await table.transact(keys.slice(75, 175).map((put) => ({ put, value: put.sort })));
    expect(await values(table, ...keys)).toEqual(keys.map(({ sort }, n) => (n >= 75 && n < 175 ? sort : undefined)));
  });

  it('keeps apart keys that look alike', async () => {
    const { table } = await create();
    const sorts = ['a', 'A', 'a ', '1', '01', '1.0', '"', '\\', "'", '%', 'null', '[1]'];
    const keys = [...sorts.map((sort) => key(sort)), key('c', 'a#b'), key('b#c', 'a'), key('bc', 'a'), key('c', 'ab')];
    await table.transact(keys.map((put, value) => ({ put, value })));
    expect(await values(table, ...keys)).toEqual([...keys.keys()]);
  });

  it.each(AWKWARD_JSON)('returns %s exactly', async (json) => {
    const { table } = await create();
    await table.transact(puts([A], JSON.parse(json)));
    const rows = [await table.get([A]), await table.get([A, B]), await table.query('p', { limit: 1 })];
    expect(rows.map(([row]) => JSON.stringify(row?.value))).toEqual([json, json, json]);
  });

  it('returns any JSON value exactly', async () => {
    const { table } = await create();
    const roundTrip = fc.asyncProperty(fc.json({ stringUnit: 'binary' }), async (json) => {
      await table.transact(puts([A], JSON.parse(json)));
      expect(JSON.stringify(await values(table, A))).toBe(JSON.stringify([JSON.parse(json)]));
    });
    await fc.assert(roundTrip, { seed: 1, numRuns: 50 });
  });

  it('shares no object with its callers', async () => {
    const { table } = await create();
    const value = ['kept'];
    await table.transact(puts([A], value));
    value.push('after the write');
    (await table.get<string[]>([A]))[0]?.value.push('after the read');
    expect(await values(table, A)).toEqual([['kept']]);
  });
}

function queryContract(create: Factory<TableFixture>): void {
  it('returns whole rows of one partition', async () => {
    const { table } = await create();
    const stamp = await table.transact(puts([A, key('a', 'p2'), key('a', 'P')]));
    expect(await table.query('p', { limit: 10 })).toEqual([{ ...A, value: 1, stamp }]);
    expect(await table.query('empty', { limit: 10 })).toEqual([]);
  });

  it('agrees with a list sorted by bytes, for any prefix, start, direction and limit', async () => {
    const { table } = await create();
    const characters = [' ', '%', 'A', '_', 'a', '~'];
    const sorts = characters.flatMap((first) => [first, ...characters.map((second) => first + second)]).sort();
    await table.transact(puts(sorts.toReversed().map((sort) => key(sort))));
    const text = (minLength: number) => fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength: 2 });
    const ranges = fc.record(
      { prefix: text(0), after: text(1), descending: fc.boolean(), limit: fc.integer({ min: 1, max: 50 }) },
      { requiredKeys: ['limit'] },
    );
    const agrees = fc.asyncProperty(ranges, async (range) => {
      const { prefix = '', after, descending, limit } = range;
      const expected = (descending ? sorts.toReversed() : sorts)
        .filter((sort) => sort.startsWith(prefix))
        .filter((sort) => after === undefined || (descending ? sort < after : sort > after));
      expect(await sortKeys(table, range)).toEqual(expected.slice(0, limit));
    });
    const atThePrefix = [false, true].map((descending): [Range] => [{ prefix: 'a', after: 'a', descending, limit: 9 }]);
    await fc.assert(agrees, { seed: 2, numRuns: 200, examples: atThePrefix });
  });

  it('fills a limit of over a thousand rows, in either direction', async () => {
    const { table } = await create();
    const keys = numberedKeys(1100);
    for (const some of chunks(keys, 100)) await table.transact(puts(some, 1));
    const sorted = keys.map(({ sort }) => sort).sort();
    expect(await sortKeys(table, { limit: 1050, after: sorted[9] })).toEqual(sorted.slice(10, 1060));
    expect(await sortKeys(table, { limit: 2000, descending: true })).toEqual(sorted.toReversed());
  });

  it('fills its limit with megabytes of rows', async () => {
    const { table } = await create();
    await table.transact(puts(numberedKeys(9), textOfBytes(300_000)));
    expect(await sortKeys(table, { limit: 8 })).toEqual(numberedKeys(8).map(({ sort }) => sort));
  });
}

function transactContract(create: Factory<TableFixture>): void {
  it('overwrites and deletes when nothing is expected', async () => {
    const { table } = await create();
    await table.transact(puts([A, B]));
    await table.transact([{ put: A, value: 2 }, { delete: B }, { delete: C }]);
    expect(await values(table, A, B, C)).toEqual([2, undefined, undefined]);
  });

  it('takes no writes at all', async () => {
    const { table } = await create();
    expect(await table.transact([])).toEqual(expect.any(String));
  });

  it('takes checks alone, and changes nothing', async () => {
    const { table } = await create();
    const stamp = await table.transact(puts([A]));
    const holding: Write = { check: A, expect: stamp };
    await table.transact([holding]);
    await table.transact([holding, { check: B, expect: null }]);
    await expect(table.transact([holding, { check: B, expect: stamp }])).rejects.toThrow(WriteConflict);
    expect(await table.query('p', { limit: 10 })).toEqual([{ ...A, value: 1, stamp }]);
  });

  it('applies writes whose expectations hold, and leaves a checked row as it was', async () => {
    const { table } = await create();
    const stamp = await table.transact(puts([A, B, C]));
    const next = await table.transact([
      { put: A, value: 2, expect: stamp },
      { delete: B, expect: stamp },
      { check: C, expect: stamp },
      { put: key('d'), value: 3, expect: null },
      { delete: key('e'), expect: null },
      { check: key('f'), expect: null },
    ]);
    expect(await table.query('p', { limit: 10 })).toEqual([
      { ...A, value: 2, stamp: next },
      { ...C, value: 1, stamp },
      { ...key('d'), value: 3, stamp: next },
    ]);
  });

  it.each<[string, (target: Key, expected: string | null) => Write]>([
    ['put', (put, expected) => ({ put, value: 'lost', expect: expected })],
    ['delete', (target, expected) => ({ delete: target, expect: expected })],
    ['check', (check, expected) => ({ check, expect: expected })],
  ])('applies nothing when the expectation of a %s fails', async (_action, write) => {
    const { table } = await create();
    const stale = await table.transact(puts([A, B]));
    await table.transact(puts([A], 2));
    const before = await table.query('p', { limit: 10 });
    for (const failing of [write(A, stale), write(A, null), write(C, stale)]) {
      await expect(table.transact([failing])).rejects.toThrow(WriteConflict);
      await expect(table.transact([{ delete: B }, failing, ...puts([key('d')])])).rejects.toThrow(WriteConflict);
    }
    expect(await table.query('p', { limit: 10 })).toEqual(before);
  });

  it('never repeats a stamp, even for the same value in a row made again', async () => {
    const { table } = await create();
    const first = await table.transact(puts([A]));
    const second = await table.transact(puts([A]));
    await table.transact([{ delete: A }]);
    const third = await table.transact(puts([A]));
    expect(new Set([first, second, third]).size).toBe(3);
  });

  it('lets exactly one of several racing writers win', async () => {
    const { table } = await create();
    const stamp = await table.transact(puts([A]));
    const results = await Promise.allSettled(
      [0, 1, 2, 3, 4].map((value) => table.transact([{ put: A, value, expect: stamp }])),
    );
    const refusals = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
    expect(refusals).toEqual(Array(4).fill(expect.any(WriteConflict)));
    expect(await values(table, A)).toEqual([results.findIndex(({ status }) => status === 'fulfilled')]);
  });
}

function expiryContract(create: Factory<TableFixture>): void {
  it('hides a row from reads once it expires', async () => {
    const { table, clock, passSeconds } = await create();
    await table.transact([{ put: A, value: 1, expiresAt: clock.now() + 4 * SECOND }, ...puts([B])]);
    await passSeconds(1);
    expect(await values(table, A)).toEqual([1]);
    await passSeconds(3);
    expect(await values(table, A)).toEqual([undefined]);
    expect(await values(table, A, B)).toEqual([undefined, 1]);
    expect(await sortKeys(table, { limit: 10 })).toEqual(['b']);
  });

  it('counts an expired row as absent in expectations', async () => {
    const { table, clock } = await create();
    const stamp = await table.transact([{ put: A, value: 1, expiresAt: clock.now() }]);
    await expect(table.transact([{ check: A, expect: stamp }])).rejects.toThrow(WriteConflict);
    await table.transact([{ put: A, value: 2, expect: null }]);
    expect(await values(table, A)).toEqual([2]);
  });

  it('drops the expiry of a row that is put again without one', async () => {
    const { table, clock, passSeconds } = await create();
    await table.transact([{ put: A, value: 1, expiresAt: clock.now() + SECOND }]);
    await table.transact(puts([A], 2));
    await passSeconds(2);
    expect(await values(table, A)).toEqual([2]);
  });

  it('fills a limit from beyond expired rows', async () => {
    const { table, clock } = await create();
    const expired = numberedKeys(20).map((put) => ({ put, value: 1, expiresAt: clock.now() }));
    await table.transact([...expired, ...puts([A, B, C])]);
    expect(await sortKeys(table, { limit: 2 })).toEqual(['a', 'b']);
  });
}

function limitsContract(create: Factory<TableFixture>): void {
  const { partitionBytes, sortBytes, valueBytes, transactionWrites, transactionBytes } = TABLE_LIMITS;

  it('takes the longest key with the largest value', async () => {
    const { table } = await create();
    const longest = key('s'.repeat(sortBytes), 'p'.repeat(partitionBytes));
    await table.transact(puts([longest], textOfBytes(valueBytes)));
    expect(await values(table, longest)).toEqual([textOfBytes(valueBytes)]);
  });

  it('takes the fullest transaction', async () => {
    const { table } = await create();
    const keyBytes = 'p0000'.length;
    const value = textOfBytes(transactionBytes / transactionWrites - keyBytes);
    await table.transact(puts(numberedKeys(transactionWrites), value));
    expect(await sortKeys(table, { limit: transactionWrites + 1 })).toHaveLength(transactionWrites);
  });

  it.each<[string, Write[]]>([
    ['a long partition key', puts([key('s', 'p'.repeat(partitionBytes + 1))])],
    ['a long sort key', puts([key('s'.repeat(sortBytes + 1))])],
    ['an empty key', puts([key('')])],
    ['a key beyond ASCII', puts([key('é')])],
    ['a key with a control character', [{ delete: key('s', 'p\n') }]],
    ['a large value', puts([B], textOfBytes(valueBytes + 1))],
    ['a value that is large only in bytes', puts([B], 'é'.repeat(valueBytes / 2))],
    ['a value that is not JSON', [{ put: B, value: undefined }]],
    ['an expiry that is no time', [{ put: B, value: 1, expiresAt: Number.NaN }]],
    ['too many writes', puts(numberedKeys(transactionWrites))],
    ['too many bytes', puts(numberedKeys(11), textOfBytes(valueBytes))],
    ['a key that repeats', [{ check: A, expect: null }]],
  ])('refuses %s, and writes nothing', async (_what, writes) => {
    const { table } = await create();
    await expect(table.transact([...puts([A]), ...writes])).rejects.toThrow(RangeError);
    expect(await sortKeys(table, { limit: 1 })).toEqual([]);
  });

  it('refuses a malformed read', async () => {
    const { table } = await create();
    await expect(table.get([A, key('é')])).rejects.toThrow(RangeError);
    await expect(table.query('', { limit: 1 })).rejects.toThrow(RangeError);
    await expect(table.query('p', { prefix: '\0', limit: 1 })).rejects.toThrow(RangeError);
    await expect(table.query('p', { limit: -1 })).rejects.toThrow(RangeError);
  });
}
