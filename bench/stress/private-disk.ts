import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const MEGABYTES = 24;

/** A small file system in a mount namespace of its own, which can be filled or made read-only with no harm to others. */
export class PrivateDisk {
  private constructor(
    readonly folder: string,
    private readonly holder: number,
    readonly remove: () => void,
  ) {}

  /** It needs util-linux, and a kernel that lets a user make namespaces. */
  static async mount(folder: string): Promise<PrivateDisk> {
    const script = `mount -t tmpfs -o size=${MEGABYTES}m,mode=700 none "$0" && echo && exec cat`;
    const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, folder]);
    const failure = once(holder, 'exit').then(() => Promise.reject(new Error('`unshare` cannot make a private disk.')));
    await Promise.race([once(holder.stdout, 'data'), failure]);
    return new PrivateDisk(folder, holder.pid as number, () => holder.stdin.end());
  }

  /** What to put before a command that is to see the disk. */
  get through(): string[] {
    return ['nsenter', `--target=${this.holder}`, '--user', '--mount', '--preserve-credentials'];
  }

  fill(): void {
    try {
      writeFileSync(this.ballast, Buffer.alloc(MEGABYTES * 2 ** 20));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    }
  }

  free(): void {
    rmSync(this.ballast);
  }

  remount(mode: 'ro' | 'rw'): void {
    const [program, ...words] = [...this.through, 'mount', '-o', `remount,bind,${mode}`, this.folder];
    execFileSync(program as string, words);
  }

  private get ballast(): string {
    return join(`/proc/${this.holder}/root`, this.folder, 'ballast');
  }
}
