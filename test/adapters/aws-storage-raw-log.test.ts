import { describe, expect, it, vi } from 'vitest';
import { FirehoseRawLog } from '../../lib/adapters/aws/firehose-raw-log.js';
import { batchesIn } from '../../lib/adapters/aws/firehose-raw-log-arrivals.js';
import type { RawRecord } from '../../lib/memory/ports/raw-log.js';
import { rawRecord } from '../contracts/raw-log.js';
import { startMoto } from '../services/moto.js';
import { type Fault, jsonAnswer, refusal } from '../services/moto-proxy.js';
import { behindProxy, openRawLog } from '../services/moto-storage.js';
import { optional } from '../services/optional.js';
import type { Service } from '../services/service.js';

// The number of retries is under test, and not the pauses between them.
vi.mock('node:timers/promises', () => ({ setTimeout: async () => undefined }));

const moto = (await optional('moto', startMoto)) as Service;
const open = () => behindProxy(moto, openRawLog);

interface PutBatch {
  readonly Records: { readonly Data: string }[];
}

const KIB = 1024;
const TEST_EVENT = { Service: 'Amazon S3', Event: 's3:TestEvent', Time: '2026-01-01T00:00:00.000Z', Bucket: 'raw' };

const notification = (...keys: string[]) => ({ Records: keys.map((key) => ({ s3: { object: { key } } })) });
const line = (record: RawRecord): string => `${JSON.stringify(record)}\n`;
const numbered = (count: number): RawRecord[] => Array.from({ length: count }, (_, n) => rawRecord(`r${n}`));
const idsOf = (records: readonly RawRecord[]): string[] => records.map(({ id }) => id).sort();
const sizesOf = ({ Records }: PutBatch): number[] => Records.map(({ Data }) => Buffer.byteLength(Data, 'base64'));

function recordOfBytes(id: string, bytes: number): RawRecord {
  return rawRecord(id, 'A'.repeat(bytes - line(rawRecord(id, '')).length));
}

async function storedIds({ rawLog, objects }: Awaited<ReturnType<typeof openRawLog>>): Promise<string[]> {
  const batches = await Promise.all((await objects()).map(({ Key = '' }) => rawLog.read(Key)));
  return idsOf(batches.flat());
}

const withinLimits: Fault<PutBatch> = ({ input, forward }) => {
  const sizes = sizesOf(input);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const refused = sizes.length === 0 || sizes.length > 500 || total > 4096 * KIB || Math.max(...sizes) > 1000 * KIB;
  return refused ? refusal('InvalidArgumentException') : forward();
};

function failing(fails: (position: number, call: number) => boolean): Fault<PutBatch> {
  return async ({ input, number, forward }) => {
    const taken = input.Records.filter((_, position) => !fails(position, number));
    if (taken.length > 0) await forward({ ...input, Records: taken });
    return jsonAnswer({
      FailedPutCount: input.Records.length - taken.length,
      RequestResponses: input.Records.map((record) =>
        taken.includes(record) ? { RecordId: 'taken' } : { ErrorCode: 'ServiceUnavailableException' },
      ),
    });
  };
}

describe.skipIf(!moto)('append', () => {
  it('sends again just the records that failed', async () => {
    const store = await open();
    const calls = store.proxy.on(
      'PutRecordBatch',
      failing((position, call) => call <= 2 && position % 2 === 1),
    );
    await store.rawLog.append(numbered(8));
    expect(calls.map(({ Records }) => Records.length)).toEqual([8, 4, 2]);
    expect(await storedIds(store)).toEqual(idsOf(numbered(8)));
  });

  it('fails when a record is never taken', async () => {
    const { rawLog, proxy } = await open();
    proxy.on(
      'PutRecordBatch',
      failing((position) => position === 0),
    );
    await expect(rawLog.append(numbered(3))).rejects.toMatchObject({
      name: 'ServiceBusy',
      code: 'ServiceUnavailableException',
    });
  });

  it('sends all again when an answer does not say which failed', async () => {
    const store = await open();
    store.proxy.on('PutRecordBatch', ({ number, forward }) =>
      number === 1 ? jsonAnswer({ FailedPutCount: 1 }) : forward(),
    );
    await store.rawLog.append(numbered(3));
    expect(await storedIds(store)).toEqual(idsOf(numbered(3)));
  });

  it.each<[string, () => RawRecord[], number[]]>([
    ['no records', () => [], []],
    ['1,001 records', () => numbered(1001), [500, 500, 1]],
    ['exactly 4 MiB', () => numbered(8).map(({ id }) => recordOfBytes(id, 512 * KIB)), [8]],
    ['a byte more', () => numbered(8).map(({ id }, n) => recordOfBytes(id, 512 * KIB + (n === 0 ? 1 : 0))), [7, 1]],
  ])("keeps within a call's limits with %s", async (_what, records, expected) => {
    const store = await open();
    const calls = store.proxy.on('PutRecordBatch', withinLimits);
    await store.rawLog.append(records());
    expect(calls.map(({ Records }) => Records.length)).toEqual(expected);
    expect(await storedIds(store)).toEqual(idsOf(records()));
  });

  it('puts a record of more than 1,000 KiB straight into the bucket', async () => {
    const store = await open();
    const calls = store.proxy.on('PutRecordBatch', withinLimits);
    await store.rawLog.append([recordOfBytes('fits', 1000 * KIB), recordOfBytes('large', 1000 * KIB + 1)]);
    expect(calls.map(sizesOf)).toEqual([[1000 * KIB]]);
    const large = (await store.objects()).filter(({ Key }) => Key?.startsWith('raw/large/'));
    expect(large).toMatchObject([{ Size: 1000 * KIB + 1 }]);
    expect(await storedIds(store)).toEqual(['fits', 'large']);
  });
});

describe.skipIf(!moto)('read', () => {
  const [first, second] = [rawRecord('first'), rawRecord('second')];

  it.each<[string, Buffer | string]>([
    ['text', 'private words\n'],
    ['bytes that are not text', Buffer.of(0x1f, 0x8b, 0xff, 0, 0x0a)],
    ['JSON of another shape', '{"id":"private words"}\n'],
    ['null', 'null\n'],
    ['a record cut short, newline and all', line(rawRecord('private words')).slice(0, 40)],
  ])('keeps the records around %s, and logs where the damage is', async (_what, damage) => {
    const { rawLog, blobs, logged } = await openRawLog(moto);
    await blobs.put('raw/batch', Buffer.concat([line(first), damage, line(second)].map((part) => Buffer.from(part))));
    expect(await rawLog.read('raw/batch')).toEqual([first, second]);
    expect(logged).toMatchObject([{ level: 'error', batch: 'raw/batch', damagedLines: 1, firstDamagedLine: 2 }]);
    expect(JSON.stringify(logged)).not.toContain('private');
  });

  it('sees no damage in blank lines, or in a last line without a newline', async () => {
    const { rawLog, blobs, logged } = await openRawLog(moto);
    await blobs.put('raw/batch', Buffer.from(`${line(first)}\n${line(second).trim()}`));
    expect(await rawLog.read('raw/batch')).toEqual([first, second]);
    expect(logged).toEqual([]);
  });
});

describe.skipIf(!moto)('arrivals', () => {
  it("removes S3's test event, and goes on to the next message", async () => {
    const { rawLog, queue, passSeconds } = await openRawLog(moto);
    await queue.send(TEST_EVENT);
    await queue.send(notification('raw/a+b'));
    expect((await rawLog.arrivals.receive(60))?.message).toEqual({ batch: 'raw/a b' });
    await passSeconds(61);
    expect([(await queue.receive(60))?.message, await queue.receive(60)]).toEqual([notification('raw/a+b'), undefined]);
  });

  it('keeps a message until all its batches are acknowledged', async () => {
    const { rawLog, queue, passSeconds } = await openRawLog(moto);
    await queue.send(notification('raw/a', 'raw/b'));
    const takeBoth = async () => [await rawLog.arrivals.receive(5), await rawLog.arrivals.receive(5)];
    await (await takeBoth())[0]?.acknowledge();
    await passSeconds(6);
    const again = await takeBoth();
    expect(again.map((delivery) => delivery?.message.batch)).toEqual(['raw/a', 'raw/b']);
    for (const delivery of again) await delivery?.acknowledge();
    await passSeconds(6);
    expect(await rawLog.arrivals.receive(5)).toBeUndefined();
  });

  it('names the option that it lacks', async () => {
    const { options } = await openRawLog(moto);
    const rawLog = new FirehoseRawLog({ ...options, arrivalsQueue: undefined });
    await expect(rawLog.arrivals.receive(1)).rejects.toThrow('arrivalsQueue');
  });
});

describe('batchesIn', () => {
  it('decodes keys as a form does', () => {
    const body = JSON.stringify(notification('raw/day%3D1/a+b%2Bc', 'raw/%C3%A9%2520'));
    expect(batchesIn(body)).toEqual(['raw/day=1/a b+c', 'raw/é%20']);
  });

  it("finds none in S3's test event", () => {
    expect(batchesIn(JSON.stringify(TEST_EVENT))).toEqual([]);
  });

  it.each(['', 'words', 'null', '{}', '{"Records":[{}]}', JSON.stringify(notification('raw/%zz'))])(
    'refuses %j',
    (body) => expect(() => batchesIn(body)).toThrow('not a notification from S3'),
  );
});
