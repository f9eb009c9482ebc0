// What Linux tells of a running process and its descendants.
import { readdirSync, readFileSync } from 'node:fs';

export function familyOf(root: number): number[] {
  const processes = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), parent: fieldOf(Number(name), 'PPid') }));
  const withDescendants = (pid: number): number[] => [
    pid,
    ...processes.filter(({ parent }) => parent === pid).flatMap((child) => withDescendants(child.pid)),
  ];
  return withDescendants(root);
}

/** The family's resident memory, in 10⁶ bytes. The `peak` is the sum of each process's own. */
export function megabytesOf(root: number, when: 'peak' | 'now'): number {
  const kilobytes = familyOf(root).map((pid) => fieldOf(pid, when === 'peak' ? 'VmHWM' : 'VmRSS'));
  return (kilobytes.reduce((sum, each) => sum + each, 0) * 1024) / 1e6;
}

/** 0 for a process that has ended since it was listed. */
function fieldOf(pid: number, name: string): number {
  try {
    return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return 0;
    throw error;
  }
}
