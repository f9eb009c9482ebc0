import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { LogFields, Logger } from '../memory/ports/logger.js';
import type { Config } from './config.js';
import type { Dreamer } from './dreamer.js';

const RESTART_MS = 2000;
/** These say what to run, or how to debug it. With `-e`, the new process would run the program that embeds Somni. */
const FOR_THIS_PROCESS = /^-(e|p|pe|i)$|^--(eval|print|interactive|input-type|inspect|test|watch)/;

export type ToBackground = Config | 'wake';

export interface FromBackground {
  readonly level: keyof Logger;
  readonly message: string;
  readonly fields?: LogFields;
}

/** Dreams in a process of its own, at a lower priority, so that neither its work nor its crash touches a request. */
export function startBackground(config: Config, logger: Logger): Dreamer {
  let child: ChildProcess;
  let restart: NodeJS.Timeout | undefined;
  let stopping = false;
  // A send fails only when the process has died, and its exit is handled below.
  const tell = (message: ToBackground): void => void child.send(message, () => undefined);

  const spawn = (): void => {
    child = fork(new URL('./background-process.js', import.meta.url), {
      execArgv: flagsToPassOn(process.execArgv),
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    child.on('message', ({ level, message, fields }: FromBackground) => logger[level](message, fields));
    child.on('error', (error) => logger.error('The dreaming process failed.', { cause: error.message }));
    child.on('exit', (code, signal) => {
      if (stopping) return;
      logger.error('The dreaming process stopped, and will be started again.', { exit: code ?? signal ?? undefined });
      restart = setTimeout(spawn, RESTART_MS);
    });
    tell({ ...config, apiKey: undefined });
  };
  spawn();
  return {
    wake: () => tell('wake'),
    stop: async () => {
      stopping = true;
      clearTimeout(restart);
      if (!child.connected) return;
      const exited = once(child, 'exit');
      child.disconnect();
      await exited;
    },
  };
}

/** Node's flags, less those that no second process can take, and less their values. */
export function flagsToPassOn(execArgv: readonly string[]): string[] {
  let isPassedOn = true;
  return execArgv.filter((word) => {
    if (word.startsWith('-')) isPassedOn = !FOR_THIS_PROCESS.test(word);
    return isPassedOn;
  });
}
