import { randomUUID } from 'node:crypto';
import { type FirehoseClient, PutRecordBatchCommand } from '@aws-sdk/client-firehose';
import type { S3Client } from '@aws-sdk/client-s3';
import type { Logger } from '../../memory/ports/logger.js';
import type { RawLog, RawRecord } from '../../memory/ports/raw-log.js';
import { Backoff, ServiceBusy } from './backoff.js';
import { type ArrivalsQueue, S3Arrivals } from './firehose-raw-log-arrivals.js';
import { lineOf, parseBatch } from './firehose-raw-log-lines.js';
import { S3Blobs } from './s3-blobs.js';

const MAX_RECORD_BYTES = 1000 * 1024;
const MAX_CALL_RECORDS = 500;
const MAX_CALL_BYTES = 4 * 1024 * 1024;
const LARGE_PREFIX = 'raw/large/';

export interface FirehoseRawLogOptions {
  readonly firehose: FirehoseClient;
  readonly s3: S3Client;
  /** Must deliver to `bucket`, uncompressed, under `raw/`. */
  readonly streamName: string;
  readonly bucket: string;
  /** Only `arrivals` needs it. A function that the queue triggers uses `batchesIn`. */
  readonly arrivalsQueue?: ArrivalsQueue;
  /** Hears of damaged lines, which `read` passes over. */
  readonly logger: Logger;
}

/** A batch is an object of JSON lines, named by its key. The bucket's lifecycle rule expires it. */
export class FirehoseRawLog implements RawLog {
  readonly arrivals: RawLog['arrivals'];
  private readonly objects: S3Blobs;

  constructor(private readonly options: FirehoseRawLogOptions) {
    this.arrivals = new S3Arrivals(options.arrivalsQueue);
    this.objects = new S3Blobs(options.s3, options.bucket);
  }

  async append(records: readonly RawRecord[]): Promise<void> {
    const lines = records.map(lineOf);
    for (const line of lines.filter(({ length }) => length > MAX_RECORD_BYTES)) {
      await this.objects.put(`${LARGE_PREFIX}${randomUUID()}`, line);
    }
    for (const call of inCalls(lines.filter(({ length }) => length <= MAX_RECORD_BYTES))) await this.putAll(call);
  }

  async read(batch: string): Promise<RawRecord[]> {
    const bytes = await this.objects.get(batch);
    if (!bytes) return [];
    const { records, damagedLines } = parseBatch(bytes);
    if (damagedLines.length > 0) {
      this.options.logger.error('A batch of the raw log has damaged lines. Its other records were read.', {
        batch,
        damagedLines: damagedLines.length,
        firstDamagedLine: damagedLines[0],
        records: records.length,
      });
    }
    return records;
  }

  /** Firehose answers 200 even when it took only some of the records. */
  private async putAll(lines: readonly Buffer[]): Promise<void> {
    const { firehose, streamName: DeliveryStreamName } = this.options;
    let Records = lines.map((Data) => ({ Data }));
    for (const backoff = new Backoff(); ; ) {
      const { FailedPutCount, RequestResponses = [] } = await firehose.send(
        new PutRecordBatchCommand({ DeliveryStreamName, Records }),
      );
      if (FailedPutCount === 0) return;
      Records = Records.filter((_, position) => {
        const answer = RequestResponses[position];
        return !answer?.RecordId || answer.ErrorCode;
      });
      if (Records.length === 0) return;
      if (!(await backoff.pause())) {
        const code = RequestResponses.find(({ ErrorCode }) => ErrorCode)?.ErrorCode ?? 'FailedPutCount';
        throw new ServiceBusy(`Firehose kept refusing ${Records.length} records`, code);
      }
    }
  }
}

function* inCalls(lines: readonly Buffer[]): Generator<Buffer[]> {
  let call: Buffer[] = [];
  let bytes = 0;
  for (const line of lines) {
    if (call.length === MAX_CALL_RECORDS || bytes + line.length > MAX_CALL_BYTES) {
      yield call;
      call = [];
      bytes = 0;
    }
    call.push(line);
    bytes += line.length;
  }
  if (call.length > 0) yield call;
}
