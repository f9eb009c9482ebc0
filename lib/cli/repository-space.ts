import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** Leaves room for the hash within the 200 characters of an id. */
const MAX_NAME_CHARACTERS = 150;
const REMOTE_SECTION = /^\s*\[remote\s+"(.+)"\]/i;
const URL_LINE = /^\s*url\s*=\s*"?([^\s";]+)/i;
/** `scheme://user:password@host:port/path`. A password may itself hold `@` or `/`, so all up to the last `@` goes. */
const URL_FORM = /^(?!file:)[a-z][a-z\d+.-]*:\/\/(?:.*@)?([^/:]+|\[[^\]]+\])(?::\d*)?\/(.+)$/i;
/** `user@host:path`. One letter is a Windows drive. */
const SCP_FORM = /^(?:.*@)?([^/:\\]{2,}):(?!\/\/)(.+)$/;

/**
 * The space of the repository that holds a folder: its remote, as `example.com/team/api`; with none, its folder's name
 * and a hash of the path, as `api-1f2e3d4c`. A folder outside git is named likewise, and need not exist any more.
 * It reads git's files, since a hook has no time to start git.
 */
export function repositorySpace(folder: string): string {
  const place = realPath(resolve(folder));
  const gitFolder = findCheckout(place)?.gitFolder;
  if (!gitFolder) return folderSpace(place);
  // All the worktrees of a repository share this one.
  const common = realPath(resolve(gitFolder, textOf(join(gitFolder, 'commondir')).trim()));
  const remote = remoteName(textOf(join(common, 'config')));
  if (remote) return remote.length > MAX_NAME_CHARACTERS ? withHash(remote, remote) : remote;
  return folderSpace(basename(common) === '.git' ? dirname(common) : common);
}

/** The top of the checkout that holds a folder; outside git, the folder itself. */
export function repositoryRoot(folder: string): string {
  return findCheckout(resolve(folder))?.root ?? resolve(folder);
}

function findCheckout(folder: string): { root: string; gitFolder: string } | undefined {
  for (let root = folder; ; root = dirname(root)) {
    const marker = join(root, '.git');
    if (existsSync(join(marker, 'HEAD'))) return { root, gitFolder: marker };
    // In a worktree or a submodule, it is a file that names the folder.
    const named = /^gitdir: (.+)$/m.exec(textOf(marker))?.[1];
    if (named) return { root, gitFolder: resolve(root, named.trim()) };
    if (root === dirname(root)) return undefined;
  }
}

/** Of `origin`, or else of the first remote. It is the same over SSH and HTTPS, and holds no credentials. */
function remoteName(config: string): string | undefined {
  const urls = new Map<string, string>();
  let remote: string | undefined;
  for (const line of config.split('\n')) {
    if (/^\s*\[/.test(line)) remote = REMOTE_SECTION.exec(line)?.[1];
    const url = URL_LINE.exec(line)?.[1];
    if (remote && url && !urls.has(remote)) urls.set(remote, url);
  }
  const [first = ''] = urls.values();
  const url = urls.get('origin') ?? first;
  const [, host, path] = URL_FORM.exec(url) ?? SCP_FORM.exec(url) ?? [];
  if (!host || !path) return undefined;
  return `${host}/${path.replace(/[?#].*/, '').replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase();
}

function folderSpace(folder: string): string {
  return withHash(basename(folder) || 'root', folder);
}

function withHash(name: string, identity: string): string {
  const hash = createHash('sha256').update(identity).digest('hex').slice(0, 8);
  return `${[...name].slice(0, MAX_NAME_CHARACTERS).join('')}-${hash}`;
}

/** Resolves the links in as much of the path as still exists. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return path === dirname(path) ? path : join(realPath(dirname(path)), basename(path));
}

function textOf(path: string): string {
  return existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
}
