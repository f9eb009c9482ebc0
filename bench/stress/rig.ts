import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Figure } from '../harness/figures.js';
import { BUILT_COMMAND, NO_SETTINGS, Server, type ServerOptions } from '../harness/server.js';

export interface Effort {
  readonly seed: number;
  /** A few seconds of each case, with no embedding model, and no figure that depends on the machine's speed. */
  readonly quick: boolean;
}

export type Case = (rig: Rig) => Promise<Figure[]>;

/** Makes a case's folders and servers, and clears them away. */
export class Rig {
  private readonly scratch = mkdtempSync(join(tmpdir(), 'somni-stress-'));
  private readonly cleanUps: (() => unknown)[] = [];
  private readonly env = { ...NO_SETTINGS, SOMNI_QUIET_SECONDS: '86400' };

  constructor(readonly effort: Effort) {}

  static async run(measure: Case, effort: Effort): Promise<Figure[]> {
    const rig = new Rig(effort);
    try {
      return await measure(rig);
    } finally {
      for (const cleanUp of rig.cleanUps.reverse()) await cleanUp();
      rmSync(rig.scratch, { recursive: true });
    }
  }

  atEnd(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  folder(): string {
    return mkdtempSync(join(this.scratch, 'folder-'));
  }

  async serve(folder: string, { env, through }: ServerOptions = {}): Promise<Server> {
    const server = await Server.start(BUILT_COMMAND, folder, { env: { ...this.env, ...env }, through });
    this.atEnd(() => server.stop());
    return server;
  }

  /** Insists on success. */
  async command(words: readonly string[]): Promise<void> {
    await promisify(execFile)(process.execPath, [BUILT_COMMAND, ...words], { env: { ...process.env, ...this.env } });
  }
}
