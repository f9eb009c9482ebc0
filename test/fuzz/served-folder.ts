import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Service } from '../services/service.js';

const COMMAND = fileURLToPath(new URL('../../dist/bin/somni.js', import.meta.url));

export interface Served extends Service {
  readonly key: string;
  /** What it has written to standard error. */
  log(): string;
}

/** The built `somni serve` on loopback. Unlike `testCli`, it needs no test runner. */
export async function serveFolder(folder: string): Promise<Served> {
  const key = randomUUID();
  const server = spawn(process.execPath, [COMMAND, 'serve', '--port', '0', '--data', join(folder, 'data')], {
    env: { HOME: folder, SOMNI_API_KEY: key, SOMNI_EMBEDDER: 'none' },
  });
  let [output, log] = ['', ''];
  server.stderr.on('data', (text) => {
    log += text;
  });
  const closed = once(server, 'close');
  const url = await new Promise<string>((resolve, reject) => {
    server.stdout.on('data', (text) => {
      output += text;
      const [, address] = output.match(/(http:\/\/127\.0\.0\.1:\d+)\D/) ?? [];
      if (address) resolve(address);
    });
    closed.then(() => reject(new Error(`somni serve did not start: ${log}`)), reject);
  });
  const stop = async (): Promise<void> => {
    server.kill();
    await closed;
  };
  return { url, key, stop, log: () => log };
}
