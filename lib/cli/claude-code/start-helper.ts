import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { causeOf } from '../errors.js';
import type { Hook } from './payload.js';
import { argumentsOf } from './target.js';

/** `recall` answers one question. `work` does the waiting captures and dreams. */
export type HelperRole = 'recall' | 'work';

/** A process that outlives the hook. It holds none of Claude Code's pipes, for whose end Claude Code would wait. */
export function startHelper({ entry, target, logger }: Hook, role: HelperRole): ChildProcess {
  const stdio: StdioOptions = role === 'recall' ? ['ignore', 'ignore', 'ignore', 'ipc'] : 'ignore';
  const helper = spawn(process.execPath, [entry, role, ...argumentsOf(target)], {
    stdio,
    detached: true,
    windowsHide: true,
  });
  return helper.on('error', (error) => logger.warn('A helper did not start.', { cause: causeOf(error) }));
}
