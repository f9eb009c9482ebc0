import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TestProject } from 'vitest/node';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const COMMITTER = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Makes what a user would install from, once for all the tests. */
export default function setUp({ provide }: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'somni-packed-'));
  provide('tarball', pack('.', folder));
  provide('clientTarball', pack('./dist/somni-client', folder));
  provide('gitUrl', commitWorkingTree(join(folder, 'repository')));
  return () => rmSync(folder, { recursive: true, force: true });
}

function pack(source, into) {
  const printed = run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', into, source);
  return join(into, printed.trim().split('\n').at(-1));
}

/** The checkout's own URL would give its last commit, and leave the changes since then untested. */
function commitWorkingTree(repository) {
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  run(repository, 'git', 'init');
  run(repository, 'git', 'add', '--all');
  run(repository, 'git', ...COMMITTER, 'commit', '--no-verify', '--message', 'The working tree');
  return `git+${pathToFileURL(repository)}`;
}
