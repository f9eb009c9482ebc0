import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Figure } from '../harness/figures.js';
import { Server } from '../harness/server.js';

export interface Settings {
  readonly dataFolder: string;
  /** The built command's file. */
  readonly command: string;
  /** Where filled folders are kept between runs. */
  readonly keep?: string;
}

export type Case = (workshop: Workshop) => Promise<Figure[]>;

/** Makes the folders and the servers of a run, and clears them away. */
export class Workshop {
  private readonly scratch = mkdtempSync(join(tmpdir(), 'somni-scale-'));
  private readonly running: { readonly server: Server; readonly folder: string }[] = [];

  constructor(readonly settings: Settings) {}

  /** The folder of this name, which is filled only if no earlier run has left it. */
  async filled(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
    const folder = join(this.settings.keep ?? this.scratch, name);
    if (existsSync(folder)) return folder;
    console.error(`Filling ${name}…`);
    const partial = `${folder}.partial`;
    rmSync(partial, { recursive: true, force: true });
    mkdirSync(partial, { recursive: true, mode: 0o700 });
    await fill(partial);
    renameSync(partial, folder);
    return folder;
  }

  emptyFolder(): string {
    return mkdtempSync(join(this.scratch, 'run-'));
  }

  /** A server on a copy of the folder, or on an empty one. */
  async serve(original?: string): Promise<Server> {
    const folder = this.emptyFolder();
    if (original) await copyToDisk(original, folder);
    const server = await Server.start(this.settings.command, folder);
    this.running.push({ server, folder });
    return server;
  }

  async stopServers(): Promise<void> {
    for (const { server, folder } of this.running.splice(0)) {
      await server.stop();
      process.stderr.write(server.log.replace('Somni has stopped.\n', ''));
      rmSync(folder, { recursive: true });
    }
  }

  async close(): Promise<void> {
    await this.stopServers();
    rmSync(this.scratch, { recursive: true });
  }
}

/** Left in the system's cache, the copy would be written by the server's first commit, and be timed with it. */
async function copyToDisk(from: string, to: string): Promise<void> {
  cpSync(from, to, { recursive: true });
  for (const name of await readdir(to)) {
    const file = await open(join(to, name));
    await file.sync();
    await file.close();
  }
}
