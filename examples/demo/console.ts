import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { interrupted, interruption } from '../../lib/cli/process.js';
import { logger } from '../../lib/cli/settings.js';
import { print, styled } from '../../lib/cli/terminal.js';
import { DAY, SECOND } from '../../lib/memory/ports/clock.js';
import type { Config } from '../../lib/runtime/config.js';
import { SPACE } from './week.js';

const OPENERS: Partial<Record<NodeJS.Platform, readonly [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export interface ConsoleOptions {
  readonly console?: boolean;
  readonly open: boolean;
}

export async function wantsConsole(options: ConsoleOptions): Promise<boolean> {
  if (options.console) return true;
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    print(['', 'To see this in the web console: npm run demo -- --console']);
    return false;
  }
  process.stdout.write('\nOpen the web console on this data? [Y/n] ');
  // The terminal keeps its own line editing, so that Ctrl-C stays a signal. That and Ctrl-D end the lines.
  const lines = createInterface({ input: process.stdin, terminal: false, signal: interruption });
  const { value, done } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (done) print(['']);
  return !done && /^(y|yes)?$/i.test(value.trim());
}

/** Serves the demo's folder until Ctrl-C. */
export async function serveConsole(config: Config, { open }: ConsoleOptions): Promise<void> {
  const { startServer } = await import('../../lib/runtime/server.js');
  // The last session is left for the visitor to dream about.
  const patient = { ...config, quietSeconds: DAY / SECOND };
  const server = await startServer(patient, { host: '127.0.0.1', port: 0, signInLink: true }, logger);
  const link = `${server.consoleUrl}&space=${SPACE}`;
  print([['Console:  ', styled('bold', link)], "Ctrl-C stops it, and removes the demo's data."]);
  if (open && !interruption.aborted) openBrowser(link);
  await Promise.race([interrupted, new Promise((closed) => process.once('SIGHUP', closed))]);
  await server.close();
}

function openBrowser(url: string): void {
  const hasDesktop = process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const [opener, ...flags] = OPENERS[process.platform] ?? (hasDesktop ? ['xdg-open'] : []);
  if (!opener) return;
  // Detached, or the Ctrl-C that ends the demo would also end a browser that it had started.
  spawn(opener, [...flags, url], { detached: true, stdio: 'ignore' })
    .on('error', () => print(['No browser could be started. Open the link in yours.']))
    .unref();
}
