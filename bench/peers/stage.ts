import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Child } from './child.js';

const START_MS = 300_000;
const NOBODY = 65_534;
/** PostgreSQL refuses to run as root. */
const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;

export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  /** All that it gets, but for a PATH and a home in the stage's folder: a key in the shell must not reach a peer. */
  readonly env?: NodeJS.ProcessEnv;
  readonly unprivileged?: boolean;
}

/** The empty folder and the processes of one system in one suite. */
export class Stage {
  readonly folder = mkdtempSync(join(tmpdir(), 'somni-bench-'));
  readonly key = randomBytes(24).toString('hex');
  readonly #servers: Child[] = [];
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  /** Runs a program to its end, and gives what it printed. */
  async run(program: Program): Promise<string> {
    try {
      return await this.#start(program).output();
    } catch (error) {
      // A client can say only that it lost its server. The server may say why.
      throw this.#servers.find((server) => server.ending)?.failure() ?? error;
    }
  }

  async startUntil(program: Program, isReady: (server: Child) => boolean | Promise<boolean>): Promise<void> {
    const server = this.#start(program);
    this.#servers.push(server);
    for (const deadline = Date.now() + START_MS; !(await isReady(server)); await sleep(50)) {
      if (server.ending) throw server.failure();
      if (Date.now() > deadline) throw server.failure('did not start in time');
    }
  }

  /** Starts an HTTP server on a free port of the loopback, and gives its URL once `/health` answers. */
  async serve(programOn: (port: string) => Program): Promise<string> {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    await this.startUntil(programOn(port), () =>
      fetch(`${url}/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    return url;
  }

  /** Last started, first stopped: a database waits for its clients. */
  async close(): Promise<void> {
    for (const server of this.#servers.toReversed()) await server.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  #start({ command, args, env, unprivileged }: Program): Child {
    this.#signal.throwIfAborted();
    const owner = unprivileged ? UNPRIVILEGED : undefined;
    if (owner) chownSync(this.folder, owner.uid, owner.gid);
    return new Child(command, args, {
      cwd: this.folder,
      env: { PATH: process.env.PATH, HOME: this.folder, LANG: 'C.UTF-8', ...env },
      signal: this.#signal,
      ...owner,
    });
  }
}

export async function freePort(): Promise<string> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return String(port);
}
