import { messageOf } from '../memory/errors.js';
import { CommandError, codeOf } from './errors.js';
import { EXIT } from './exit-codes.js';
import { say } from './terminal.js';

/** After this, work that nobody waits for, such as a model's download, no longer holds the process. */
const LINGER_MS = 200;
/** A second Ctrl-C stops at once. But npm passes on the first, which then arrives twice. */
const ECHO_MS = 1000;

const LAST_WORK_MS = 5000;

const stopper = new AbortController();
let lastWork: (() => Promise<void>) | undefined;

/** Aborts at the first Ctrl-C or SIGTERM. */
export const interruption: AbortSignal = stopper.signal;

export const interrupted = new Promise<void>((resolve) => interruption.addEventListener('abort', () => resolve()));

/** Lets one piece of work run, briefly, between the signal and the `interruption` that would stop its requests. */
export function beforeInterruption(work: () => Promise<void>): void {
  lastWork = work;
}

/** Stops waiting for work that cannot itself be stopped. */
export async function unlessInterrupted(work: Promise<unknown> | undefined): Promise<void> {
  await Promise.race([work, interrupted]);
  interruption.throwIfAborted();
}

/** Runs a program's work with the manners of a command: signals, closed pipes, errors and exit codes. */
export async function runProcess(work: () => Promise<void>): Promise<void> {
  let firstSignalAt: number | undefined;
  const onSignal = (): void => {
    if (firstSignalAt !== undefined) {
      if (performance.now() - firstSignalAt > ECHO_MS) process.exit(EXIT.interrupted);
      return;
    }
    firstSignalAt = performance.now();
    if (!lastWork) return void stopper.abort();
    setTimeout(() => stopper.abort(), LAST_WORK_MS).unref();
    lastWork()
      .catch((error: unknown) => say(`somni: ${messageOf(error)}`))
      .finally(() => stopper.abort());
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error) => {
    // A reader such as `head` has all that it wants.
    if (codeOf(error) !== 'EPIPE') fail(new CommandError(`Cannot write the result: ${error.message}`));
  });
  await work().catch(fail);
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  setTimeout(() => process.exit(), LINGER_MS).unref();
}

function fail(error: unknown): void {
  if (interruption.aborted) {
    say(`somni: ${error instanceof CommandError ? error.message : 'Stopped.'}`);
    process.exitCode = EXIT.interrupted;
    return;
  }
  say(`somni: error: ${messageOf(error)}`);
  process.exitCode = error instanceof CommandError ? error.exitCode : EXIT.failed;
}
