import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, type IncomingHttpHeaders, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { familyOf, megabytesOf } from './processes.js';

export const BUILT_COMMAND = fileURLToPath(new URL('../../dist/bin/somni.js', import.meta.url));

/** For `env`: none of the user's own settings, which could name a real model or server, and no embedding model. */
export const NO_SETTINGS: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (/^SOMNI_(?!CACHE)/.test(name) ? [[name, '']] : [])),
  ),
  SOMNI_EMBEDDER: 'none',
};

/** As most clients do, it lets an idle connection go before the server would. */
const IDLE_MS = 30_000;

export interface ServerOptions {
  readonly env?: NodeJS.ProcessEnv;
  /** A command that becomes the one that follows it, as `nsenter` does. */
  readonly through?: readonly string[];
}

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
}

/** The built command's `serve`, as a process of its own. */
export class Server {
  // Not `fetch`, whose own cost would be added to both sides of a ratio and so flatter it.
  private readonly agent = new Agent({ keepAlive: true, timeout: IDLE_MS });
  private readonly exited: Promise<unknown[]>;
  url = '';
  /** All that it has written to standard error. */
  log = '';

  private constructor(
    private readonly child: ChildProcess,
    readonly key: string,
  ) {
    child.stderr?.on('data', (chunk) => {
      this.log += chunk;
    });
    // At `exit`, the end of its log may be still unread.
    this.exited = once(child, 'close');
  }

  /** @throws with what it printed, when it ends before it listens */
  static async start(command: string, folder: string, { env, through = [] }: ServerOptions = {}): Promise<Server> {
    const key = randomBytes(24).toString('hex');
    const [program, ...words] = [...through, process.execPath, command, 'serve', '--data', folder, '--port', '0'];
    const child = spawn(program as string, [...words, '--json'], {
      env: { ...process.env, ...env, SOMNI_API_KEY: key },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const server = new Server(child, key);
    server.url = await new Promise<string>((resolve, reject) => {
      let printed = '';
      child.stdout.on('data', (chunk) => {
        printed += chunk;
        const [, found] = /"url": ?"([^"]+)"/.exec(printed) ?? [];
        if (found) resolve(found);
      });
      child.once('error', reject).once('close', (code) => reject(new Error(`Exit code ${code}: ${server.log.trim()}`)));
    });
    return server;
  }

  get pid(): number {
    return this.child.pid as number;
  }

  /** Gives any answer. It rejects only when the connection fails. */
  send(method: string, path: string, body?: object | string, key: string = this.key): Promise<Reply> {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    return new Promise((resolve, reject) => {
      const sending = request(this.url + path, { method, headers, agent: this.agent }, (response) => {
        const { statusCode: status = 500, headers } = response;
        text(response).then((text) => resolve({ status, headers, text }), reject);
      });
      sending.on('error', reject).end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
    });
  }

  /** Insists on a good answer. */
  async call<Answer>(method: string, path: string, body?: object, key?: string): Promise<Answer> {
    const { status, text } = await this.send(method, path, body, key);
    if (status >= 300) throw new Error(`${method} ${path} gave ${status}: ${text}`);
    return JSON.parse(text);
  }

  /** With the process in which it dreams. */
  peakMegabytes(): number {
    return megabytesOf(this.pid, 'peak');
  }

  /** Kills it together with the process in which it dreams, as a power cut would. */
  async kill(): Promise<void> {
    for (const pid of familyOf(this.pid)) process.kill(pid, 'SIGKILL');
    await this.exited;
    this.agent.destroy();
  }

  /** Sends SIGTERM, and gives the exit code. */
  async stop(): Promise<number | null> {
    this.child.kill('SIGTERM');
    await this.exited;
    this.agent.destroy();
    return this.child.exitCode;
  }
}
