import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openDatabase } from '../../lib/adapters/local/database.js';
import { logbook, wrongTable } from '../support/logs.js';
import { testCli } from '../support/run-cli.js';
import { apiClient } from '../support/test-somni.js';
import { jsonLines, said } from './logs.js';

const ingest = (somni, ...logs) => somni.ok(['ingest'], { input: jsonLines(...logs) });
const sessionsIn = async (somni) =>
  (await somni.json(['sessions', '--limit', '1000'])).items.map(({ session }) => session).sort();
const everyByte = (folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));

it('backs up while logs arrive, and a new folder gets all that was acknowledged, for every tenant', async () => {
  const source = testCli();
  const { api, url } = await source.serve();
  const log = logbook();
  await api.learn(log(wrongTable()), log(wrongTable()));
  const { key } = await api.post('/v1/keys', { role: 'agent', tenant: 'acme' });
  await apiClient((path, init) => fetch(url + path, init), key).send(said('a', 'The depot is in Leeds.'));

  const file = join(source.home, 'monday.db');
  const sent = [];
  let isCopying = true;
  const copying = source.json(['backup', file]).finally(() => (isCopying = false));
  while (isCopying) await api.send(said(`busy-${sent.push(0)}`, `Parcel ${sent.length} is late.`, { space: 'busy' }));
  expect(await copying).toEqual({ file, bytes: statSync(file).size });
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const target = testCli();
  const { code, stdout, stderr } = await target.run(['restore', file]);
  expect({ code, stdout }).toMatchObject({ code: 0, stdout: expect.stringContaining('Restored 3 spaces') });
  expect(stderr).toContain('an erasure since the backup must be asked for again');
  const restored = await target.serve();
  expect(await restored.api.notes()).toEqual(await api.notes());
  expect(await restored.api.check('sql', { query: 'SELECT 1 FROM purchase' })).toHaveLength(1);
  const asAcme = apiClient((path, init) => fetch(restored.url + path, init), key);
  expect((await asAcme.inject('Where is the depot?')).context).toContain('Leeds');
  // One instant: the busy sessions that it holds are the first ones, with none missing between.
  const { items } = await restored.api.get('/v1/sessions', { space: 'busy', limit: 1000 });
  const numbers = items.map(({ session }) => Number(session.slice('busy-'.length))).sort((a, b) => a - b);
  expect(numbers).toEqual(numbers.map((_, n) => n + 1));

  await restored.api.send({ session: 's1', events: [{ id: 'late', type: 'user', text: 'And the refunds?' }] });
  expect((await restored.api.session('s1')).events.at(-1).text).toBe('And the refunds?');
  expect(await restored.api.dream()).toMatchObject({ state: 'done', sessions: { failed: 0 } });
});

it('replaces a folder only when told to and when nothing uses it, and erases again whom the backup brings back', async () => {
  const somni = testCli();
  await ingest(somni, said('kept', 'The depot is in Leeds.'), said('gone', 'I collect xylophones.', { user: 'u1' }));
  await somni.ok(['backup', 'monday.db']);
  await somni.ok(['erase', '--user', 'u1', '--yes']);
  await ingest(somni, said('later', 'The depot has a zeppelin.'));

  expect(await somni.run(['restore', 'monday.db'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Add --replace'),
  });
  const server = await somni.serve();
  const refused = await somni.run(['restore', 'monday.db', '--replace']);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('Another process is using') });
  await server.stop('SIGKILL');
  await expect
    .poll(async () => (await somni.run(['restore', 'monday.db', '--replace'])).code, { timeout: 50_000 })
    .toBe(0);

  expect(everyByte(somni.data).filter((bytes) => /xylophon|zeppelin/.test(bytes))).toEqual([]);
  expect(await sessionsIn(somni)).toEqual(['kept']);
  expect(await somni.ok(['inject', 'Where is the depot?'])).toContain('Leeds');
});

it('restores over databases that are damaged, and makes no backup of them', async () => {
  const somni = testCli();
  await ingest(somni, said('kept'));
  await somni.ok(['backup', 'monday.db']);
  const good = readFileSync(join(somni.home, 'monday.db'));
  for (const name of ['somni.db', 'index.db']) {
    const path = join(somni.data, name);
    writeFileSync(path, readFileSync(path).fill(7, 8192));
  }

  expect(await somni.run(['backup', 'monday.db'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/damaged/) });
  expect(readFileSync(join(somni.home, 'monday.db')).equals(good)).toBe(true);
  await somni.ok(['restore', 'monday.db', '--replace']);
  expect(await sessionsIn(somni)).toEqual(['kept']);
});

it('refuses what is no whole backup, and leaves the folder as it was', async () => {
  const somni = testCli();
  await ingest(somni, said('kept'));
  await somni.ok(['backup', 'good.db']);
  const good = readFileSync(join(somni.home, 'good.db'));
  const newer = openDatabase(join(somni.home, 'newer.db'));
  newer.exec('PRAGMA user_version = 99');
  newer.close();
  for (const [content, complaint] of [
    ['', "does not hold Somni's data"],
    [jsonLines(said('s1')).repeat(9), 'or is not a database'],
    [good.subarray(0, good.length / 2), 'is damaged'],
    [good.subarray(0, -1), 'cut off'],
    [Buffer.from(good.toString('latin1').replaceAll('"maskingKey"', '\0'.repeat(12)), 'latin1'), 'is damaged'],
    [readFileSync(join(somni.data, 'sealing-keys.db')), "does not hold Somni's data"],
    [readFileSync(join(somni.home, 'newer.db')), 'format version 99'],
  ] as const) {
    writeFileSync(join(somni.home, 'bad.db'), content);
    const { code, stderr } = await somni.run(['restore', 'bad.db', '--replace']);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(complaint) });
  }
  expect((await somni.run(['restore', 'absent.db', '--replace'])).stderr).toContain('no such file');
  expect(existsSync(join(somni.home, 'absent.db'))).toBe(false);
  expect(await sessionsIn(somni)).toEqual(['kept']);
});

it('makes no backup of nothing, over the data itself, or through a server', async () => {
  const somni = testCli();
  const complaintOf = async (file, options = {}) => (await somni.run(['backup', file], options)).stderr;
  expect(await complaintOf('a.db')).toContain('holds no data');
  await ingest(somni, said('kept'));
  expect(await complaintOf(join(somni.data, 'index.db'))).toContain('in the data folder itself');
  expect(await complaintOf(somni.home)).toContain('not an ordinary file');
  expect(await complaintOf('nowhere/a.db')).toContain('no such file or folder');
  expect(await complaintOf('a.db', { env: { SOMNI_URL: 'http://127.0.0.1:1' } })).toContain('works on a folder');
  expect(readdirSync(somni.home)).toEqual(['data']);
});
