import type { BrowserContextOptions, Locator, Page, ViewportSize } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { type Chromium, startChromium } from '../services/chromium.js';
import { optional } from '../services/optional.js';
import { testCli } from '../support/run-cli.js';
import type { AtEnd } from '../support/temp-folder.js';
import { watch } from './watch.js';

/** A limit for a hung step on a busy machine. */
const PATIENCE_MS = 20_000;

export type Server = Awaited<ReturnType<typeof serve>>;

/** The built server. It dreams only when asked. */
export async function serve(atEnd: AtEnd = onTestFinished) {
  const server = await testCli({ SOMNI_QUIET_SECONDS: '86400' }, atEnd).serve();
  const [, link] = await server.waitFor('stdout', /Console: +(\S+)\n/);
  const { paths } = await server.api.get('/openapi.json');
  return { ...server, link, paths, key: server.env.SOMNI_API_KEY };
}

interface Visit extends BrowserContextOptions {
  readonly server?: Server;
  /** Where the console is, if not at the server's own address. */
  readonly base?: string;
}

/** A browser and a server for the tests of one file. With no Chromium there is neither, and `skip` is set. */
export async function testConsole() {
  const chromium = await optional('Chromium', startChromium);
  const shared = (chromium && (await serve(afterAll))) as Server;

  /** A window with an empty profile. The test fails if anything in it breaks the rules of `watch`. */
  const blank = async ({ server = shared, base = server.url, ...options }: Visit = {}) => {
    const settings = { locale: 'en-US', timezoneId: 'UTC', reducedMotion: 'reduce', ...options } as const;
    const context = await (chromium as Chromium).browser.newContext(settings);
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const seen = await watch(page, base, server.paths);
    onTestFinished(async () => {
      await context.close();
      expect(seen.faults).toEqual([]);
    });
    const address = (path: string, query = {}) => `${base}/#${path}?${new URLSearchParams(query)}`;
    /** Goes to a view, and waits until nothing in it is loading. */
    const go = async (path: string, query = {}) => {
      await page.goto(address(path, query));
      await settled();
    };
    const settled = async () => {
      await heading(page).waitFor();
      await eventually(async () => {
        await page.evaluate(() => new Promise(requestAnimationFrame));
        const answered = seen.answered;
        const loading = await page.getByRole('status', { name: 'Loading' }).count();
        return loading === 0 && seen.asked === answered;
      }).toBe(true);
    };
    return { page, seen, address, go, settled };
  };

  /** Signed in, at a view. */
  const open = async (path: string, query = {}, { key = shared.key, ...visit }: Visit & { key?: string } = {}) => {
    const window = await blank(visit);
    await window.page.goto(window.address(path, query));
    await signIn(window.page, key);
    await sections(window.page).waitFor();
    await window.settled();
    return window;
  };
  return { skip: !chromium, server: shared, api: shared?.api, blank, open };
}

type Within = Page | Locator;

const named =
  (role: Parameters<Page['getByRole']>[0]) =>
  (within: Within, name?: string | RegExp): Locator =>
    within.getByRole(role, { name, exact: true });

export const button = named('button');
export const link = named('link');
export const region = named('region');
export const dialog = named('dialog');
export const heading = (page: Page): Locator => page.getByRole('heading', { level: 1 });
export const sections = (page: Page): Locator => named('navigation')(page, 'Sections');
export const field = (within: Within, label: string | RegExp): Locator => within.getByLabel(label, { exact: true });

export function eventually<Value>(read: () => Value, message?: string) {
  return expect.poll(read, { timeout: PATIENCE_MS, interval: 50, message });
}

/** What a person can read there, once it is as expected. */
export function textOf(locator: Locator) {
  return eventually(async () => (await locator.allInnerTexts()).join('\n'));
}

/** The query of the view, which is in the address's fragment. */
export function queryOf(page: Page): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.split('?')[1]));
}

export async function signIn(page: Page, key: string): Promise<void> {
  await field(page, 'Key or token').fill(key);
  await button(page, 'Sign in').click();
}

/** Confirms the open dialog, and waits for it to close. */
export async function confirm(page: Page, name: string): Promise<void> {
  await button(dialog(page), name).click();
  await dialog(page).waitFor({ state: 'detached' });
}

/** How many pixels too wide the page is for a phone. */
export async function sidewaysScroll(page: Page): Promise<number> {
  const usual = page.viewportSize() as ViewportSize;
  await page.setViewportSize({ width: 390, height: 844 });
  // Charts and the graph are drawn anew a frame after they are measured.
  const excess = await page.evaluate(async () => {
    const excessNow = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;
    for (let frame = 0; frame < 10 && excessNow() > 0; frame++) await new Promise(requestAnimationFrame);
    return excessNow();
  });
  await page.setViewportSize(usual);
  return excess;
}
