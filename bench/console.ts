// Times each page of the console in Chromium, on public logs and on 100,000 notes, in one run.
// Usage: npm run bench:console -- DATA_DIR [LARGE_FOLDER]. A LARGE_FOLDER that does not exist yet is filled and kept.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { SomniApi } from '../lib/client/api.js';
import { maxBy } from '../lib/memory/collections.js';
import { startChromium } from '../test/services/chromium.js';
import { percentile } from './harness/figures.js';
import { BUILT_COMMAND, NO_SETTINGS, Server } from './harness/server.js';
import { fillLargeMemory } from './large-memory.js';
import { readLogs } from './scale/data.js';

const ROUNDS = 5;
// The large memory has no vectors, so both go without.
const env = { ...NO_SETTINGS, SOMNI_QUIET_SECONDS: '86400' };

/** Each page at its fullest: the dream with the most changes, the longest session, the most common entity. */
async function viewsOf(api: SomniApi, space: string): Promise<Record<string, string>> {
  const all = async <Item>(path: string): Promise<Item[]> =>
    (await api.request<{ items: Item[] }>('GET', path, { query: { space, limit: 1000 } })).items;
  const most = <Item>(items: Item[], of: (item: Item) => number): Item => maxBy(items, of) as Item;
  const dream = most(
    await all<{ id: string; counts: { add?: number } }>('/v1/dreams'),
    ({ counts }) => counts.add ?? 0,
  );
  const note = most(await all<{ id: string; sources: number; text: string }>('/v1/notes'), ({ sources }) => sources);
  const { session, user = '' } = most(
    await all<{ session: string; user?: string; eventCount: number }>('/v1/sessions'),
    ({ eventCount }) => eventCount,
  );
  const { entities } = await api.request<{ entities: { name: string }[] }>('GET', '/v1/graph', { query: { space } });
  const entity = entities[0]?.name ?? '';
  const view = (path: string, query: Record<string, string> = {}): string =>
    `${path}?${new URLSearchParams({ space, ...query })}`;
  return {
    Overview: view('/overview'),
    Dreams: view('/dreams'),
    'A dream': view(`/dreams/${dream.id}`),
    Review: view('/review'),
    Notes: view('/notes'),
    'A search': view('/notes', { q: entity }),
    'A note': view(`/notes/${note.id}`),
    Sessions: view('/sessions'),
    'A session': view('/sessions/view', { session, user }),
    Playground: view('/playground', { task: note.text, user }),
    Digest: view('/knowledge', { user }),
    Graph: view('/knowledge/graph'),
    'An entity': view('/knowledge/graph', { entity }),
    Audit: view('/settings/audit'),
  };
}

/** From a reload, with the console's files cached, until nothing on the page is loading. */
async function timeViews(
  browser: Browser,
  { url, key }: Server,
  views: Record<string, string>,
): Promise<Map<string, number>> {
  const page = await browser.newPage();
  await page.goto(`${url}/#/sign-in?key=${key}`);
  await page.waitForSelector('h1');
  const medians = new Map<string, number>();
  for (const [name, view] of Object.entries(views)) {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      await page.goto('about:blank');
      await page.goto(`${url}/#${view}`, { waitUntil: 'commit' });
      const settled = await page.waitForFunction(
        () => document.querySelector('h1') && !document.querySelector('[aria-label=Loading]') && performance.now(),
      );
      times.push(Number(await settled.jsonValue()));
      const [problem] = await page.getByRole('alert').allTextContents();
      if (problem) throw new Error(`${name} shows an error: ${problem}`);
    }
    medians.set(name, percentile(times, 50));
  }
  await page.close();
  return medians;
}

async function measure(browser: Browser, folder: string, space: string): Promise<Map<string, number>> {
  const server = await Server.start(BUILT_COMMAND, folder, { env });
  try {
    return await timeViews(browser, server, await viewsOf(new SomniApi({ url: server.url, key: server.key }), space));
  } finally {
    await server.stop();
    process.stderr.write(server.log);
  }
}

const [data, kept] = process.argv.slice(2);
if (!data) throw new Error('Usage: npm run bench:console -- DATA_DIR [LARGE_FOLDER]');
const scratch = mkdtempSync(join(tmpdir(), 'somni-bench-'));
const [small, large] = [join(scratch, 'small'), kept ?? join(scratch, 'large')];
const { browser } = await startChromium();
try {
  const recorded = ['tau', 'locomo'].flatMap((suite) => readLogs(data, suite));
  const logs = join(scratch, 'logs.jsonl');
  writeFileSync(logs, recorded.map((log) => JSON.stringify(log)).join('\n'));
  for (const words of [['ingest', logs], ['dream']]) {
    execFileSync(process.execPath, [BUILT_COMMAND, ...words, '--data', small], { env });
  }
  if (!existsSync(large)) await fillLargeMemory(large);
  const few = await measure(browser, small, 'airline');
  const many = await measure(browser, large, 'large');
  console.table(
    [...few].map(([page, ms]) => {
      const largeMs = many.get(page) ?? Number.NaN;
      return {
        page,
        'public logs, ms': Math.round(ms),
        '100,000 notes, ms': Math.round(largeMs),
        ratio: Number((largeMs / ms).toFixed(1)),
      };
    }),
  );
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true });
}
