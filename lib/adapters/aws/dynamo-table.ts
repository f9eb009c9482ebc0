import { randomUUID } from 'node:crypto';
import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { Clock } from '../../memory/ports/clock.js';
import {
  type Key,
  type Range,
  type Row,
  type Stamp,
  type Table,
  type Write,
  WriteConflict,
} from '../../memory/ports/table.js';
import { type CheckedWrite, checkKey, checkQuery, checkWrites } from '../../memory/ports/table-limits.js';
import { actionOf, isLive, rowOf } from './dynamo-table-items.js';
import { getItems, queryItems } from './dynamo-table-reads.js';
import { writeItems } from './dynamo-table-writes.js';

/** Not a `WriteConflict`, after which callers clean up what the write would have needed, or make it again. */
export class WriteInDoubt extends Error {
  override readonly name = 'WriteInDoubt';

  constructor() {
    super("DynamoDB's answer to a write was lost, and its rows have changed since. It may or may not have been made.");
  }
}

/** Needs a table with the text keys `pk` and `sk`, and `ttl` as its TTL attribute. */
export class DynamoTable implements Table {
  constructor(
    private readonly client: DynamoDBClient,
    private readonly tableName: string,
    private readonly clock: Clock,
  ) {}

  async get<Value>(keys: readonly Key[]): Promise<(Row<Value> | undefined)[]> {
    for (const key of keys) checkKey(key);
    const items = await getItems(this.client, this.tableName, keys);
    const now = this.clock.now();
    return items.map((item) => (item && isLive(item, now) ? rowOf<Value>(item) : undefined));
  }

  async query<Value>(partition: string, range: Range): Promise<Row<Value>[]> {
    checkQuery(partition, range);
    const now = this.clock.now();
    const items = await queryItems(this.client, this.tableName, partition, range, (item) => isLive(item, now));
    return items.map((item) => rowOf<Value>(item));
  }

  async transact(writes: readonly Write[]): Promise<Stamp> {
    const checked = checkWrites(writes);
    const stamp = randomUUID();
    if (checked.length === 0) return stamp;
    const now = this.clock.now();
    const actions = checked.map((write) => actionOf(write, this.tableName, stamp, now));
    const outcome = await writeItems(this.client, actions);
    if (outcome === 'written') return stamp;
    if (outcome === 'condition-failed' || checked.every(({ action }) => action === 'check')) throw new WriteConflict();
    if (await this.hasLanded(checked, stamp)) return stamp;
    throw new WriteInDoubt();
  }

  /** The writes are made together, so one row with their stamp speaks for all. */
  private async hasLanded(writes: readonly CheckedWrite[], stamp: Stamp): Promise<boolean> {
    const keys = writes.filter(({ action }) => action === 'put').map(({ key }) => key);
    return (await getItems(this.client, this.tableName, keys)).some((item) => item?.stamp?.S === stamp);
  }
}
