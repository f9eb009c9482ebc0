import type { Document } from '../../test/rehearsal/cloud/assembly.js';
import type { Exchange, Traffic } from './meter.js';

/** Dollars for a million of each. docs/aws-costs.md gives their sources. */
const PRICES = {
  'API request': 3.5,
  'Lambda invocation': 0.2,
  'DynamoDB read unit': 0.125,
  'DynamoDB write unit': 0.625,
  'S3 put': 5,
  'S3 get': 0.4,
  'SQS request': 0.4,
  'Firehose KB': 0.029,
  'Titan token': 0.02,
};
const KB = 1024;
const FIREHOSE_STEP_KB = 5;
const CHARACTERS_A_TOKEN = 4;

type Charge = readonly [keyof typeof PRICES, number];

/** What is billed by use. The domain is billed by the hour, and a function's running time is not known here. */
export function chargesOf({ exchanges, invocations }: Traffic, apiRequests: number): Map<Charge[0], number> {
  const charges: Charge[] = [
    ['API request', apiRequests],
    ['Lambda invocation', invocations],
    ...exchanges.flatMap(charged),
  ];
  const totals = new Map<Charge[0], number>();
  for (const [unit, count] of charges) totals.set(unit, (totals.get(unit) ?? 0) + count);
  return totals;
}

export function dollarsOf(charges: ReadonlyMap<Charge[0], number>): number {
  return [...charges].reduce((sum, [unit, count]) => sum + (PRICES[unit] * count) / 1e6, 0);
}

function charged(exchange: Exchange): Charge[] {
  const { service, operation, input, body } = exchange.call;
  switch (service) {
    case 'dynamodb':
      return [tableCharge(exchange)];
    case 's3':
      return [[operation === 'GetObject' ? 'S3 get' : 'S3 put', 1]];
    case 'sqs':
      return [['SQS request', 1]];
    case 'firehose': {
      const records: Document[] = input.Records ?? [input.Record];
      const steps = records.map(({ Data }) => Math.ceil(Buffer.byteLength(Data, 'base64') / KB / FIREHOSE_STEP_KB));
      return steps.map((count) => ['Firehose KB', count * FIREHOSE_STEP_KB]);
    }
    case 'bedrock':
      return [['Titan token', Math.ceil(JSON.parse(body.toString()).inputText.length / CHARACTERS_A_TOKEN)]];
    default:
      return [];
  }
}

/** An item is taken at its size as JSON, which is a little over DynamoDB's own. Every read is a consistent one. */
function tableCharge({ call: { operation, input }, reply }: Exchange): Charge {
  const units = (item: unknown, size: number): number =>
    Math.ceil(Buffer.byteLength(JSON.stringify(item ?? {})) / size);
  const total = (items: readonly unknown[], size: number): number =>
    items.reduce<number>((sum, item) => sum + units(item, size), 0);
  const answer: Document = JSON.parse(reply.body.toString());
  switch (operation) {
    case 'GetItem':
    case 'Query':
      return ['DynamoDB read unit', units(answer.Item ?? answer.Items, 4 * KB)];
    case 'BatchGetItem': {
      const asked = Object.values<Document>(input.RequestItems).flatMap(({ Keys }) => Keys);
      const found = Object.values(answer.Responses ?? {}).flat();
      return ['DynamoDB read unit', total(found, 4 * KB) + asked.length - found.length];
    }
    case 'TransactWriteItems':
      return [
        'DynamoDB write unit',
        2 *
          total(
            input.TransactItems.map(({ Put }: Document) => Put?.Item),
            KB,
          ),
      ];
    case 'PutItem':
    case 'DeleteItem':
    case 'UpdateItem':
      return ['DynamoDB write unit', units(input.Item, KB)];
    default:
      throw new Error(`There is no price for DynamoDB's ${operation}.`);
  }
}
