import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { peakMegabytes } from './resident-memory.js';

/** The built command's `serve`, as a process of its own. */
export class Server {
  // Not `fetch`, whose own cost would be added to both sides of a ratio and so flatter it.
  private readonly agent = new Agent({ keepAlive: true });

  private constructor(
    private readonly child: ChildProcess,
    readonly url: string,
    readonly key: string,
  ) {}

  static async start(command: string, folder: string): Promise<Server> {
    const key = randomBytes(24).toString('hex');
    const child = spawn(process.execPath, [command, 'serve', '--data', folder, '--port', '0', '--json'], {
      env: { ...process.env, SOMNI_API_KEY: key },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const url = await new Promise<string>((resolve, reject) => {
      let printed = '';
      child.stdout.on('data', (chunk) => {
        printed += chunk;
        const [, found] = /"url": ?"([^"]+)"/.exec(printed) ?? [];
        if (found) resolve(found);
      });
      child.once('error', reject).once('exit', (code) => reject(new Error(`The server ended with code ${code}.`)));
    });
    return new Server(child, url, key);
  }

  call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const headers = { authorization: `Bearer ${this.key}`, 'content-type': 'application/json' };
    return new Promise((resolve, reject) => {
      const sending = request(this.url + path, { method, headers, agent: this.agent }, (response) => {
        const parse = (answer: string): Answer => {
          if ((response.statusCode ?? 500) < 300) return JSON.parse(answer);
          throw new Error(`${method} ${path} gave ${response.statusCode}: ${answer}`);
        };
        text(response).then(parse).then(resolve, reject);
      });
      sending.on('error', reject).end(body && JSON.stringify(body));
    });
  }

  /** With the process in which it dreams. */
  peakMegabytes(): number {
    return peakMegabytes(this.child.pid as number);
  }

  async stop(): Promise<void> {
    this.agent.destroy();
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    const exited = once(this.child, 'exit');
    this.child.kill('SIGTERM');
    await exited;
  }
}
