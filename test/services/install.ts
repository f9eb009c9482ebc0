import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, realpath, rm, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { cacheFolder } from './service.js';

type Fill = (folder: string) => Promise<void>;

/**
 * A folder of a program's cache that `fill` fills on first use. An environment cannot be moved, so each process
 * builds its own, and the first to finish links to it.
 */
export async function installedOnce(program: string, name: string, fill: Fill): Promise<string> {
  const ready = join(cacheFolder(program), name);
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

/** Runs programs whose failures say what they were for, such as "installs OpenSearch". */
export function runnerThat(purpose: string) {
  return (cwd: string, program: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<void> =>
    new Promise((resolve, reject) => {
      execFile(program, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
        if (!error) return resolve();
        const reason = error.code === 'ENOENT' ? 'is not on the PATH' : `failed: ${(stdout + stderr).slice(-2000)}`;
        reject(new Error(`${basename(program)}, which ${purpose}, ${reason}`));
      });
    });
}

/** Makes the conda environment `env` in a folder, with one package of conda-forge's. */
export function condaInstall(folder: string, spec: string): Promise<void> {
  const options = ['--yes', '--prefix', join(folder, 'env'), '--override-channels', '--channel', 'conda-forge'];
  return runnerThat(`installs ${spec}`)(folder, 'micromamba', ['create', ...options, spec]);
}
