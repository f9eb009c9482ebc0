import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const ON_MACOS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];
const OFF_THE_NETWORK = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
  '--no-proxy-server',
  // Whatever still calls home finds no address.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
];

export interface Chromium {
  readonly browser: Browser;
  stop(): Promise<void>;
}

/** The machine's own Chromium, headless, with an empty profile. None is ever downloaded. */
export async function startChromium(): Promise<Chromium> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', ...OFF_THE_NETWORK],
  });
  return { browser, stop: () => browser.close() };
}

function findChromium(): string {
  const { SOMNI_TEST_CHROMIUM: chosen, PATH = '' } = process.env;
  if (chosen && !existsSync(chosen)) throw new Error(`SOMNI_TEST_CHROMIUM names ${chosen}, which does not exist.`);
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = chosen || [...onPath, ...ON_MACOS].find((path) => existsSync(path));
  if (!found) throw new Error('There is no Chromium on the PATH. Install it, or name it in SOMNI_TEST_CHROMIUM.');
  return found;
}
