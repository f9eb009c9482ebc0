import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, realpath, rm, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { cacheFolder } from './service.js';

/** A folder that `fill` fills on first use. It is linked to its name only when whole, and is never moved. */
export async function cached(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const ready = join(cacheFolder('llama'), name);
  if (!existsSync(ready)) {
    const attempt = await mkdtemp(`${ready}-`);
    try {
      await fill(attempt);
      await symlink(basename(attempt), ready);
    } catch (error) {
      await rm(attempt, { recursive: true, force: true });
      const anotherCameFirst = existsSync(ready);
      if (!anotherCameFirst) throw error;
    }
  }
  return realpath(ready);
}

export function run(cwd: string, program: string, args: readonly string[]): Promise<void> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      if (!error) return resolve();
      const reason = error.code === 'ENOENT' ? 'is not on the PATH' : `failed: ${(stdout + stderr).slice(-2000)}`;
      reject(new Error(`${basename(program)}, which sets up the local model, ${reason}`));
    });
  });
}
