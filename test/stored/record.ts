// Records what a build stores, for later builds to open: tsx test/stored/record.ts DIST_FOLDER NAME
// A fixture stands for data that users have. Once it is committed, it is never recorded again.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { readEverything, SPACE, tellStory } from './story.js';

const [dist, name] = process.argv.slice(2);
const built = (path) => import(pathToFileURL(resolve(dist, path)).href);
const { openLocal } = await built('lib/runtime/local.js');
const { readConfig } = await built('lib/runtime/config.js');
const { openDatabase } = await built('lib/adapters/local/database.js');
const { actionOf } = await built('lib/adapters/aws/dynamo-table-items.js');

const fixture = new URL(`${name}/`, import.meta.url);
mkdirSync(fixture);
const keep = (file, content) => writeFileSync(new URL(`${file}.gz`, fixture), gzipSync(content, { level: 9 }));
const folder = mkdtempSync(join(tmpdir(), 'somni-'));
const env = { SOMNI_DATA: folder, SOMNI_EMBEDDER: 'none' };

async function withApi(work) {
  const somni = openLocal(readConfig(env), { logger: console });
  const headers = { authorization: `Bearer ${somni.adminKey}`, 'content-type': 'application/json' };
  const result = await work(async (method, path, body) => {
    const response = await somni.fetch(
      new Request(`http://localhost${path}`, { method, headers, body: JSON.stringify(body) }),
    );
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  });
  await somni.close();
  return result;
}

/** The core stores the same rows on either platform, so the build's own DynamoDB adapter can give their items. */
function itemsOf(database) {
  return database.all('SELECT * FROM table_rows').map(({ partition_key, sort_key, stamp, expires_at, json }) => {
    const key = { partition: partition_key, sort: sort_key };
    return actionOf({ action: 'put', key, json, expiresAt: expires_at ?? undefined }, '', stamp, 0).Put.Item;
  });
}

const key = await withApi(tellStory);
const [main, keys] = ['somni.db', 'sealing-keys.db'].map((file) => openDatabase(join(folder, file)));
const blobs = main.all('SELECT name, bytes FROM blobs').map(({ name, bytes }) => [name, Buffer.from(bytes).toString()]);
keep('aws.json', JSON.stringify({ table: itemsOf(main), sealingKeys: itemsOf(keys), blobs }));
for (const file of ['somni.db', 'index.db', 'sealing-keys.db']) keep(file, readFileSync(join(folder, file)));

const answers = await withApi(readEverything);
keep('answers.json', JSON.stringify({ at: Date.now(), keyEnd: key.split('_')[1], answers }));
const exported = join(folder, 'export.jsonl');
execFileSync(process.execPath, [resolve(dist, 'bin/somni.js'), 'export', exported, '--space', SPACE], { env });
keep('export.jsonl', readFileSync(exported));
rmSync(folder, { recursive: true });
