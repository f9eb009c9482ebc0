import { BatchGetItemCommand, type DynamoDBClient, GetItemCommand, QueryCommand } from '@aws-sdk/client-dynamodb';
import pMap from 'p-map';
import { chunks, uniqueBy } from '../../memory/collections.js';
import type { Key, Range } from '../../memory/ports/table.js';
import { Backoff, ServiceBusy } from './backoff.js';
import { type Item, itemKey } from './dynamo-table-items.js';

const KEYS_A_BATCH = 100;
const BATCHES_AT_ONCE = 8;
const MAX_PAGE_ITEMS = 10_000;

/** One result a key, in the order asked, expired items included. */
export async function getItems(
  client: DynamoDBClient,
  tableName: string,
  keys: readonly Key[],
): Promise<(Item | undefined)[]> {
  const nameOf = ({ pk, sk }: Item): string => `${pk?.S}\n${sk?.S}`;
  const asked = keys.map(itemKey);
  // DynamoDB refuses a batch in which a key repeats.
  const batches = chunks(uniqueBy(asked, nameOf), KEYS_A_BATCH);
  const items = await pMap(batches, (batch) => getBatch(client, tableName, batch), { concurrency: BATCHES_AT_ONCE });
  const found = new Map(items.flat().map((item) => [nameOf(item), item]));
  return asked.map((key) => found.get(nameOf(key)));
}

async function getBatch(client: DynamoDBClient, TableName: string, keys: Item[]): Promise<Item[]> {
  if (keys.length === 1) {
    const { Item } = await client.send(new GetItemCommand({ TableName, Key: keys[0], ConsistentRead: true }));
    return Item ? [Item] : [];
  }
  const items: Item[] = [];
  let backoff = new Backoff();
  for (let Keys = keys; ; ) {
    const RequestItems = { [TableName]: { Keys, ConsistentRead: true } };
    const { Responses, UnprocessedKeys } = await client.send(new BatchGetItemCommand({ RequestItems }));
    items.push(...(Responses?.[TableName] ?? []));
    const left = UnprocessedKeys?.[TableName]?.Keys ?? [];
    if (left.length === 0) return items;
    // Large items come a few at a time, so only answers that bring nothing count towards giving up.
    if (left.length < Keys.length) backoff = new Backoff();
    if (!(await backoff.pause())) throw new ServiceBusy(`DynamoDB left ${left.length} keys unread`, 'UnprocessedKeys');
    Keys = left;
  }
}

/** The first `limit` items of the range that `keep` accepts. */
export async function queryItems(
  client: DynamoDBClient,
  TableName: string,
  partition: string,
  { prefix = '', after, descending = false, limit }: Range,
  keep: (item: Item) => boolean,
): Promise<Item[]> {
  // DynamoDB refuses a start outside the range. Such a start lies before all of it, or past all of it.
  const startsInside = after !== undefined && after !== '' && after.startsWith(prefix);
  const startsPast = after !== undefined && !startsInside && (descending ? after <= prefix : after > prefix);
  if (startsPast) return [];
  let ExclusiveStartKey = startsInside ? itemKey({ partition, sort: after }) : undefined;
  const query = {
    TableName,
    KeyConditionExpression: prefix ? 'pk = :partition AND begins_with(sk, :prefix)' : 'pk = :partition',
    ExpressionAttributeValues: { ':partition': { S: partition }, ...(prefix && { ':prefix': { S: prefix } }) },
    ScanIndexForward: !descending,
    ConsistentRead: true,
  };
  const kept: Item[] = [];
  let passedOver = 0;
  while (kept.length < limit) {
    // Pages grow with what was passed over, or a limit of 1 would cost a call for each expired item.
    const Limit = Math.min(limit - kept.length + 4 * passedOver, MAX_PAGE_ITEMS);
    const page = await client.send(new QueryCommand({ ...query, ExclusiveStartKey, Limit }));
    for (const item of page.Items ?? []) {
      if (keep(item)) kept.push(item);
      else passedOver++;
    }
    ExclusiveStartKey = page.LastEvaluatedKey;
    if (!ExclusiveStartKey) break;
  }
  return kept.slice(0, limit);
}
