import { readdirSync, readFileSync } from 'node:fs';

/** The sum of the peaks of resident memory of a running process and its descendants, in 10⁶ bytes. Needs Linux. */
export function peakMegabytes(root: number): number {
  const processes = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), status: statusOf(name) }));
  const peakOf = (pid: number): number =>
    processes.reduce((sum, { pid: other, status }) => {
      if (other === pid) return sum + field(status, 'VmHWM');
      return field(status, 'PPid') === pid ? sum + peakOf(other) : sum;
    }, 0);
  return (peakOf(root) * 1024) / 1e6;
}

function field(status: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)?.[1] ?? 0);
}

/** Empty for a process that has ended since it was listed. */
function statusOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return '';
    throw error;
  }
}
