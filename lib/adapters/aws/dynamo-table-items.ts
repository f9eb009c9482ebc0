import type { AttributeValue, ConditionCheck, TransactWriteItem } from '@aws-sdk/client-dynamodb';
import { PortFault } from '../../memory/errors.js';
import { SECOND } from '../../memory/ports/clock.js';
import type { Expectation, Key, Row, Stamp } from '../../memory/ports/table.js';
import type { CheckedWrite } from '../../memory/ports/table-limits.js';

/** On each item, so that no read is spent on it, and an upgrade can go item by item. One with none is of version 1. */
const FORMAT_VERSION = 1;

export type Item = Record<string, AttributeValue>;

/** An item as the SDK, a stream or a Lambda event gives it. */
export type Image = Readonly<Record<string, { readonly S?: string; readonly N?: string } | undefined>>;

type Condition = Pick<ConditionCheck, 'ConditionExpression' | 'ExpressionAttributeNames' | 'ExpressionAttributeValues'>;

export function itemKey({ partition, sort }: Key): Item {
  return { pk: { S: partition }, sk: { S: sort } };
}

/** Reads an item or a stream's image, expired or not. */
export function rowOf<Value>(image: Image): Row<Value> {
  const version = Number(image.format?.N ?? 1);
  if (version > FORMAT_VERSION) {
    const versions = `The table holds format version ${version}, and this Somni reads version ${FORMAT_VERSION}.`;
    throw new PortFault(`${versions} Deploy a later Somni.`, true);
  }
  const text = (attribute: string): string => {
    const found = image[attribute]?.S;
    if (found === undefined) throw new TypeError(`The item is not one of Somni's rows: it has no \`${attribute}\`.`);
    return found;
  };
  return { partition: text('pk'), sort: text('sk'), value: parseValue(text('value')), stamp: text('stamp') };
}

function parseValue<Value>(json: string): Value {
  try {
    return JSON.parse(json) as Value;
  } catch {
    // The parser's own message quotes the text.
    throw new TypeError("The item is not one of Somni's rows: its `value` is not JSON.");
  }
}

/** DynamoDB deletes expired items days late. */
export function isLive(item: Image, now: number): boolean {
  return item.expiresAt?.N === undefined || Number(item.expiresAt.N) > now;
}

export function actionOf(write: CheckedWrite, TableName: string, stamp: Stamp, now: number): TransactWriteItem {
  const target = { TableName, ...conditionOf(write.expect, now) };
  const Key = itemKey(write.key);
  if (write.action !== 'put') {
    return write.action === 'delete' ? { Delete: { ...target, Key } } : { ConditionCheck: { ...target, Key } };
  }
  const Item: Item = { ...Key, value: { S: write.json }, stamp: { S: stamp }, format: { N: `${FORMAT_VERSION}` } };
  if (write.expiresAt !== undefined) {
    Item.expiresAt = { N: `${write.expiresAt}` };
    Item.ttl = { N: `${Math.ceil(write.expiresAt / SECOND)}` };
  }
  return { Put: { ...target, Item } };
}

function conditionOf(expect: Expectation | undefined, now: number): Condition {
  if (expect === undefined) return { ConditionExpression: undefined };
  const ExpressionAttributeNames = { '#stamp': 'stamp', '#expiresAt': 'expiresAt' };
  if (expect === null) {
    return {
      ConditionExpression: 'attribute_not_exists(#stamp) OR #expiresAt <= :now',
      ExpressionAttributeNames,
      ExpressionAttributeValues: { ':now': { N: `${now}` } },
    };
  }
  return {
    ConditionExpression: '#stamp = :stamp AND (attribute_not_exists(#expiresAt) OR #expiresAt > :now)',
    ExpressionAttributeNames,
    ExpressionAttributeValues: { ':stamp': { S: expect }, ':now': { N: `${now}` } },
  };
}
