import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { basename } from 'node:path';

const KEPT_CHARACTERS = 20_000;
const GRACE_MS = 20_000;

/** A running program, and the end of what it printed. */
export class Child {
  stdout = '';
  stderr = '';
  /** How it ended, once it has. */
  ending?: string;
  readonly #ended: Promise<void>;
  readonly #process: ChildProcess;
  readonly #name: string;

  constructor(command: string, args: readonly string[], options: SpawnOptions = {}) {
    this.#name = basename(args[0]?.match(/\.(m?js|py)$/) ? args[0] : command);
    this.#process = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of ['stdout', 'stderr'] as const) {
      this.#process[stream]?.setEncoding('utf8').on('data', (text: string) => {
        this[stream] = (this[stream] + text).slice(-KEPT_CHARACTERS);
      });
    }
    this.#ended = new Promise((resolve) => {
      this.#process.on('error', (error: NodeJS.ErrnoException) => {
        // An abort only asks the program to end.
        if (error.name === 'AbortError') return;
        this.ending ??= error.code === 'ENOENT' ? 'is not installed' : `could not run (${error.code})`;
      });
      this.#process.on('close', (code, signal) => {
        this.ending ??= `ended with ${signal ?? `status ${code}`}`;
        resolve();
      });
    });
  }

  /** What it printed, if it succeeds. */
  async output(): Promise<string> {
    await this.#ended;
    if (this.#process.exitCode !== 0) throw this.failure();
    return this.stdout;
  }

  /** One line for the table. The cause holds the rest. */
  failure(what = this.ending): Error {
    const printed = (this.stderr || this.stdout).trim();
    const lines = printed.split('\n').map((line) => line.trim());
    const telling = lines.findLast((line) => /^[\w.]*(error|exception)\b|\bfatal\b/i.test(line)) ?? lines.at(-1);
    return new Error(`${this.#name} ${what}${telling ? `: ${telling.slice(0, 300)}` : ''}`, { cause: printed });
  }

  async stop(): Promise<void> {
    if (!this.#process.killed) this.#process.kill('SIGTERM');
    const timer = setTimeout(() => this.#process.kill('SIGKILL'), GRACE_MS);
    await this.#ended;
    clearTimeout(timer);
  }
}
