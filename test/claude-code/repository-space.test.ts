import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { repositorySpace } from '../../lib/cli/repository-space.js';
import { tempFolder } from '../support/temp-folder.js';

function git(cwd: string, ...args: string[]): void {
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' };
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    env,
    stdio: 'pipe',
  });
}

function repository(remote?: string): string {
  const folder = join(tempFolder(), 'api');
  mkdirSync(join(folder, 'src', 'deep'), { recursive: true });
  git(folder, 'init');
  if (remote) git(folder, 'remote', 'add', 'origin', remote);
  return folder;
}

describe("a repository's space", () => {
  it.each([
    ['without remotes', undefined, undefined],
    ['with remotes', 'git@example.com:shop/api.git', 'git@example.com:bank/api.git'],
  ])('differs for two repositories named api, and is shared by a worktree and a subfolder, %s', (_, one, other) => {
    const [first, second, worktree] = [repository(one), repository(other), join(tempFolder(), 'fix')];
    git(first, 'commit', '--allow-empty', '-m', 'Begin');
    git(first, 'worktree', 'add', worktree);
    symlinkSync(join(first, 'src'), join(second, 'link'));
    const space = repositorySpace(first);
    expect(space).toContain('api');
    expect(repositorySpace(second)).not.toBe(space);
    for (const folder of [worktree, join(first, 'src', 'deep'), join(second, 'link'), join(first, 'gone', 'too')]) {
      expect(repositorySpace(folder), folder).toBe(space);
    }
  });

  const password = ['pa', 'ss/w@rd'].join('');
  it.each([
    'git@example.com:Shop/api.git',
    'ssh://git@example.com:2222/shop/api',
    'https://example.com/shop/api.git/',
    `https://deploy:${password}@example.com/shop/api.git`,
    `https://example.com/shop/api.git?token=${password.slice(0, 4)}`,
  ])('is named by the remote %s, without credentials', (remote) => {
    expect(repositorySpace(repository(remote))).toBe('example.com/shop/api');
  });

  it('prefers origin, and takes a remote on this disk for none', () => {
    const folder = repository();
    git(folder, 'remote', 'add', 'upstream', 'https://example.com/bank/api');
    expect(repositorySpace(folder)).toBe('example.com/bank/api');
    git(folder, 'remote', 'add', 'origin', '../other');
    expect(repositorySpace(folder)).toMatch(/^api-[0-9a-f]{8}$/);
  });

  it('is the same for a folder outside git after the folder has gone, and fits an id', () => {
    const folder = join(tempFolder(), 'n'.repeat(250));
    mkdirSync(folder);
    const space = repositorySpace(folder);
    rmSync(folder, { recursive: true });
    expect(repositorySpace(folder)).toBe(space);
    expect(space.length).toBeLessThanOrEqual(200);
  });
});
