import {
  type BatchGetItemInput,
  GetItemCommand,
  type QueryInput,
  type QueryOutput,
  type TransactWriteItemsInput,
} from '@aws-sdk/client-dynamodb';
import { describe, expect, it, vi } from 'vitest';
import { WriteInDoubt } from '../../lib/adapters/aws/dynamo-table.js';
import { rowOf } from '../../lib/adapters/aws/dynamo-table-items.js';
import { type Key, type Range, type Write, WriteConflict } from '../../lib/memory/ports/table.js';
import { startMoto } from '../services/moto.js';
import { type Answer, type Fault, jsonAnswer, jsonOf, refusal } from '../services/moto-proxy.js';
import { behindProxy, openTable } from '../services/moto-storage.js';
import { optional } from '../services/optional.js';
import type { Service } from '../services/service.js';

// The number of retries is under test, and not the pauses between them.
vi.mock('node:timers/promises', () => ({ setTimeout: async () => undefined }));

const moto = (await optional('moto', startMoto)) as Service;
const open = () => behindProxy(moto, openTable);

const key = (sort: string): Key => ({ partition: 'p', sort });
const numberedKeys = (count: number): Key[] => Array.from({ length: count }, (_, n) => key(`${n}`.padStart(3, '0')));
const puts = (keys: readonly Key[]): Write[] => keys.map((put) => ({ put, value: put.sort }));
const creating = (...keys: Key[]): Write[] => keys.map((put) => ({ put, value: 'made', expect: null }));
const [A, B] = [key('a'), key('b')];

const cancelled = (...codes: string[]): Answer =>
  refusal('TransactionCanceledException', { CancellationReasons: codes.map((Code) => ({ Code })) });

function atFirst<Input>(fault: Fault<Input>, times = 1): Fault<Input> {
  return (call) => (call.number <= times ? fault(call) : call.forward());
}

const landsUnanswered: Fault<unknown> = ({ forward }) => forward().then(() => 'break');

describe.skipIf(!moto)('reads', () => {
  it('asks again for unprocessed keys, for as long as some are served', async () => {
    const { table, tableName, proxy } = await open();
    const keys = numberedKeys(40);
    await table.transact(puts(keys.slice(1)));
    const calls = proxy.on<BatchGetItemInput>('BatchGetItem', async ({ input, forward }) => {
      const { Keys = [], ...rest } = input.RequestItems?.[tableName] ?? {};
      const served = await forward({ RequestItems: { [tableName]: { ...rest, Keys: Keys.slice(0, 3) } } });
      const UnprocessedKeys = Keys.length > 3 ? { [tableName]: { ...rest, Keys: Keys.slice(3) } } : {};
      return jsonAnswer({ ...jsonOf<object>(served), UnprocessedKeys });
    });
    const rows = await table.get(keys);
    expect(rows.map((row) => row?.value)).toEqual([undefined, ...keys.slice(1).map(({ sort }) => sort)]);
    expect(calls.map((call) => call.RequestItems?.[tableName]?.ConsistentRead)).toEqual(Array(14).fill(true));
  });

  it('does not take keys that stay unprocessed for absent rows', async () => {
    const { table, proxy } = await open();
    proxy.on<BatchGetItemInput>('BatchGetItem', ({ input }) => jsonAnswer({ UnprocessedKeys: input.RequestItems }));
    await expect(table.get([A, B])).rejects.toMatchObject({ name: 'ServiceBusy', code: 'UnprocessedKeys' });
  });

  it('asks for each key once, and for 100 at most', async () => {
    const { table, tableName, proxy } = await open();
    const calls = proxy.on<BatchGetItemInput>('BatchGetItem');
    await table.get([...numberedKeys(150), ...numberedKeys(150)]);
    expect(calls.map((call) => call.RequestItems?.[tableName]?.Keys?.length).sort()).toEqual([100, 50]);
  });

  it('reads consistently', async () => {
    const { table, proxy } = await open();
    const calls = [proxy.on('GetItem'), proxy.on('Query')];
    await table.get([A]);
    await table.query('p', { limit: 1 });
    expect(calls.flat()).toMatchObject([{ ConsistentRead: true }, { ConsistentRead: true }]);
  });

  it.each([false, true])('follows pages that end at 1 MB (descending: %s)', async (descending) => {
    const { table, proxy } = await open();
    const keys = numberedKeys(9);
    await table.transact(keys.map((put) => ({ put, value: 'x'.repeat(350_000) })));
    const pages = proxy.on<QueryInput>('Query', ({ input, forward }) =>
      forward({ ...input, Limit: Math.min(input.Limit ?? 2, 2) }),
    );
    const rows = await table.query('p', { prefix: '0', descending, limit: 7 });
    expect(rows).toMatchObject((descending ? keys.toReversed() : keys).slice(0, 7));
    expect(pages).toHaveLength(4);
  });

  it('goes on past an empty page that is not the last', async () => {
    const { table, proxy } = await open();
    await table.transact(puts([B]));
    const empty: QueryOutput = { Items: [], LastEvaluatedKey: { pk: { S: 'p' }, sk: { S: 'a' } } };
    proxy.on(
      'Query',
      atFirst(() => jsonAnswer(empty)),
    );
    expect(await table.query('p', { limit: 5 })).toMatchObject([B]);
  });

  it('passes over many expired rows in a few calls', async () => {
    const { table, clock, proxy } = await open();
    await table.transact(numberedKeys(100).map((put) => ({ put, value: 1, expiresAt: clock.now() })));
    await table.transact(puts([A, B]));
    const pages = proxy.on('Query');
    expect(await table.query('p', { limit: 1 })).toMatchObject([A]);
    expect(pages.length).toBeLessThan(6);
  });

  it.each<[Range, string[]]>([
    [{ prefix: 'b', after: 'a', limit: 9 }, ['b']],
    [{ prefix: 'b', after: 'c', limit: 9 }, []],
    [{ prefix: 'b', after: 'a', descending: true, limit: 9 }, []],
    [{ prefix: 'b', after: 'c', descending: true, limit: 9 }, ['b']],
    [{ prefix: '', after: '', limit: 9 }, ['a', 'b']],
    [{ after: '', descending: true, limit: 9 }, []],
    [{ limit: 0 }, []],
  ])('sends no query that DynamoDB refuses for %j', async (range, expected) => {
    const { table, proxy } = await open();
    await table.transact(puts([A, B]));
    proxy.on<QueryInput>('Query', ({ input, forward }) => {
      const prefix = input.ExpressionAttributeValues?.[':prefix']?.S;
      const start = input.ExclusiveStartKey?.sk?.S;
      const outside = prefix !== undefined && start !== undefined && !start.startsWith(prefix);
      return outside || prefix === '' || start === '' || input.Limit === 0 ? refusal('ValidationException') : forward();
    });
    expect((await table.query('p', range)).map(({ sort }) => sort)).toEqual(expected);
  });
});

describe.skipIf(!moto)('writes', () => {
  it('stores a row that `rowOf` reads, with a TTL in seconds that is never early', async () => {
    const { table, client, tableName } = await open();
    const stamp = await table.transact([{ put: A, value: { n: 1 }, expiresAt: 4_000_000_000_001 }]);
    const Key = { pk: { S: 'p' }, sk: { S: 'a' } };
    const { Item = {} } = await client.send(new GetItemCommand({ TableName: tableName, Key }));
    expect(Item).toMatchObject({ expiresAt: { N: '4000000000001' }, ttl: { N: '4000000001' } });
    expect(rowOf(Item)).toEqual({ ...A, value: { n: 1 }, stamp });
    expect(() => rowOf(Key)).toThrow('it has no `value`');
    expect(() => rowOf({ ...Item, value: { S: 'private' } })).toThrow(/its `value` is not JSON\.$/);
  });

  it('makes no call for an empty transaction, and no transaction for a lone put or delete', async () => {
    const { table, proxy } = await open();
    const calls = ['TransactWriteItems', 'PutItem', 'DeleteItem'].map((operation) => proxy.on(operation));
    for (const writes of [[], creating(A), [{ delete: A }]]) await table.transact(writes);
    expect(calls.map(({ length }) => length)).toEqual([0, 1, 1]);
  });

  it.each(['TransactionConflict', 'ThrottlingError', 'ProvisionedThroughputExceeded'])(
    'tries again when a transaction is cancelled for %s',
    async (code) => {
      const { table, proxy } = await open();
      proxy.on(
        'TransactWriteItems',
        atFirst(() => cancelled('None', code), 5),
      );
      const stamp = await table.transact(creating(A, B));
      expect(await table.get([A, B])).toMatchObject([{ stamp }, { stamp }]);
    },
  );

  it.each([
    ['PutItem', 'TransactionConflictException', creating(B), ['a', 'b']],
    ['DeleteItem', 'TransactionConflictException', [{ delete: A }], []],
    ['PutItem', 'ProvisionedThroughputExceededException', creating(B), ['a', 'b']],
  ])('tries %s again after %s', async (operation, name, writes, left) => {
    const { table, proxy } = await open();
    await table.transact(puts([A]));
    proxy.on(
      operation,
      atFirst(() => refusal(name)),
    );
    await table.transact(writes);
    expect(await table.query('p', { limit: 9 })).toMatchObject(left.map(key));
  });

  it('reports endless cancellations as a busy service', async () => {
    const { table, proxy } = await open();
    proxy.on('TransactWriteItems', () => cancelled('TransactionConflict', 'None'));
    await expect(table.transact(creating(A, B))).rejects.toMatchObject({
      name: 'ServiceBusy',
      code: 'TransactionConflict',
    });
  });

  it.each([
    [['ThrottlingError', 'ConditionalCheckFailed'], 'WriteConflict'],
    [['TransactionConflict', 'ValidationError'], 'TransactionCanceledException'],
    [[], 'TransactionCanceledException'],
  ])('does not try again after %j, and throws %s', async (codes, name) => {
    const { table, proxy } = await open();
    const calls = proxy.on('TransactWriteItems', () => cancelled(...codes));
    await expect(table.transact(creating(A, B))).rejects.toMatchObject({ name });
    expect(calls).toHaveLength(1);
  });

  it('still reports a conflict after attempts that were plainly refused', async () => {
    const { table, proxy } = await open();
    await table.transact(puts([A]));
    proxy.on(
      'TransactWriteItems',
      atFirst(({ number }) => (number === 1 ? refusal('ThrottlingException') : cancelled('TransactionConflict')), 2),
    );
    await expect(table.transact(creating(A, B))).rejects.toThrow(WriteConflict);
  });
});

describe.skipIf(!moto)('a write whose answer is lost', () => {
  const landsWithServerError: Fault<unknown> = ({ forward }) =>
    forward().then(() => refusal('InternalServerError', {}, 500));

  // moto ignores a transaction's token, so here the stamps alone must tell.
  it.each([
    ['PutItem', 'a broken connection', creating(A), landsUnanswered],
    ['PutItem', 'a server error', creating(A), landsWithServerError],
    ['TransactWriteItems', 'a broken connection', creating(A, B), landsUnanswered],
    ['TransactWriteItems', 'a server error', creating(A, B), landsWithServerError],
  ])('succeeds when %s lands before %s', async (operation, _what, writes, fault) => {
    const { table, proxy } = await open();
    const calls = proxy.on(operation, atFirst(fault));
    const stamp = await table.transact(writes);
    expect(calls).toHaveLength(2);
    expect(await table.get([A])).toEqual([{ ...A, value: 'made', stamp }]);
  });

  it('succeeds when it never landed, and the retry does', async () => {
    const { table, proxy } = await open();
    proxy.on(
      'PutItem',
      atFirst(() => 'break'),
    );
    const stamp = await table.transact(creating(A));
    expect(await table.get([A])).toMatchObject([{ stamp }]);
  });

  it('succeeds when any of its rows still has its stamp, even an expired one', async () => {
    const { table, clock, proxy } = await open();
    proxy.on(
      'TransactWriteItems',
      atFirst(async ({ forward }) => {
        await forward();
        await table.transact(puts([A]));
        return 'break' as const;
      }),
    );
    await table.transact([...creating(A), { put: B, value: 1, expiresAt: clock.now() }]);
    expect(await table.get([A])).toMatchObject([{ value: 'a' }]);
  });

  it('is in doubt, and no conflict, when another writer has since replaced its only row', async () => {
    const { table, proxy } = await open();
    proxy.on(
      'PutItem',
      atFirst(async ({ forward }) => {
        await forward();
        await table.transact(puts([A]));
        return 'break' as const;
      }),
    );
    await expect(table.transact(creating(A))).rejects.toThrow(WriteInDoubt);
    expect(await table.get([A])).toMatchObject([{ value: 'a' }]);
  });

  it('succeeds for a conditional delete, by the token that DynamoDB remembers', async () => {
    const { table, proxy } = await open();
    const stamp = await table.transact(puts([A]));
    const answers = new Map<string | undefined, Answer>();
    const calls = proxy.on<TransactWriteItemsInput>('TransactWriteItems', async ({ input, number, forward }) => {
      const answer = answers.get(input.ClientRequestToken) ?? (await forward());
      if (input.ClientRequestToken) answers.set(input.ClientRequestToken, answer);
      return number === 1 ? 'break' : answer;
    });
    await table.transact([{ delete: A, expect: stamp }]);
    expect(calls).toEqual([calls[0], calls[0]]);
    expect(await table.get([A])).toEqual([undefined]);
  });

  it('is a plain conflict when it only checks', async () => {
    const { table, proxy } = await open();
    await table.transact(puts([A]));
    proxy.on('TransactWriteItems', atFirst(landsUnanswered));
    await expect(table.transact([{ check: A, expect: null }])).rejects.toThrow(WriteConflict);
  });
});
