import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { describe, expect, it } from 'vitest';
import { DynamoTable } from '../../lib/adapters/aws/dynamo-table.js';
import { openDatabase } from '../../lib/adapters/local/database.js';
import { reindex } from '../../lib/memory/inject/reindex.js';
import { startMoto } from '../services/moto.js';
import { openBlobs, openTable } from '../services/moto-storage.js';
import { optional } from '../services/optional.js';
import { tempFolder } from '../support/temp-folder.js';
import { testSomni } from '../support/test-somni.js';
import { expectAnswers, expectToWork, FIXTURES, openFixture } from './fixtures.js';
import { FAILING_CALL } from './story.js';

const moto = await optional('moto', startMoto);

async function tableWith(items) {
  const { client, tableName } = await openTable(moto);
  for (const Item of items) await client.send(new PutItemCommand({ TableName: tableName, Item }));
  return new DynamoTable(client, tableName, { now: () => Date.now() });
}

it('has a fixture of every format of the data folder', () => {
  const database = openDatabase(':memory:');
  const { user_version: latest } = database.get<{ user_version: number }>('PRAGMA user_version');
  expect(FIXTURES).toEqual(Array.from({ length: latest }, (_, n) => `format-${n + 1}`));
});

describe.each(FIXTURES)('%s', (name) => {
  it('opens as a data folder', async () => {
    const { bytesOf, answers, key } = openFixture(name);
    const folder = tempFolder();
    for (const file of ['somni.db', 'index.db', 'sealing-keys.db']) writeFileSync(join(folder, file), bytesOf(file));
    const somni = testSomni({ folder });
    await expectAnswers(somni, answers);
    await expectToWork(somni);
    expect((await somni.as(key).post('/v1/check', FAILING_CALL)).warnings).toHaveLength(1);
    expect(somni.logged).toEqual([]);
  });

  it('imports as an export', async () => {
    const { bytesOf, answers } = openFixture(name);
    const somni = testSomni();
    const type = { 'content-type': 'application/x-ndjson' };
    const { status, body } = await somni.request('POST', '/v1/import', bytesOf('export.jsonl'), type);
    expect({ status, skipped: body.skipped }).toEqual({ status: 200, skipped: {} });
    // Keys belong to a deployment, and an import adds to the audit.
    await expectAnswers(somni, answers, (path) => !/^\/v1\/(keys|audit)/.test(path));
    await expectToWork(somni);
  });

  it.skipIf(!moto)("opens as DynamoDB's items and S3's objects", { timeout: 300_000 }, async () => {
    const { bytesOf, answers, key } = openFixture(name);
    const stored = JSON.parse(bytesOf('aws.json').toString());
    const [table, sealingKeys] = [await tableWith(stored.table), await tableWith(stored.sealingKeys)];
    const { blobs } = await openBlobs(moto);
    for (const [blob, text] of stored.blobs) await blobs.put(blob, Buffer.from(text));
    const somni = testSomni({ adapt: (ports) => ({ ...ports, table, sealingKeys, blobs }) });
    await reindex(somni.memory);
    await expectAnswers(somni, answers);
    await expectToWork(somni);
    expect((await somni.as(key).post('/v1/check', FAILING_CALL)).warnings).toHaveLength(1);
  });
});

it.skipIf(!moto)("refuses by name one of DynamoDB's items of a newer format", async () => {
  const table = await tableWith([
    { pk: { S: 'p' }, sk: { S: 's' }, value: { S: '1' }, stamp: { S: 'a' }, format: { N: '2' } },
  ]);
  const refusal = 'The table holds format version 2, and this Somni reads version 1.';
  await expect(table.get([{ partition: 'p', sort: 's' }])).rejects.toThrow(refusal);
  await expect(table.query('p', { limit: 1 })).rejects.toThrow(refusal);
});
