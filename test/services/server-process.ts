import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const START_PATIENCE_MS = 300_000;
const KEPT_CHARACTERS = 4000;

/**
 * Waits until a server that was just spawned answers at `healthUrl`, and gives the function that stops it.
 * @throws with the end of what it printed, when it does not start
 */
export async function whenHealthy(name: string, server: ChildProcess, healthUrl: string): Promise<() => Promise<void>> {
  let output = '';
  const record = (text: unknown): void => {
    output = `${output}${text}`.slice(-KEPT_CHARACTERS);
  };
  server.on('error', record);
  for (const stream of [server.stdout, server.stderr]) stream?.on('data', record);
  const closed = new Promise((resolve) => server.once('close', resolve));
  const kill = (): void => void server.kill('SIGKILL');
  process.once('exit', kill);
  const stop = async (): Promise<void> => {
    process.off('exit', kill);
    kill();
    await closed;
  };

  const deadline = Date.now() + START_PATIENCE_MS;
  while (!(await answers(healthUrl))) {
    if (server.exitCode !== null || server.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`${name} did not start. It said: ${output}`);
    }
    await sleep(250);
  }
  return stop;
}

function answers(url: string): Promise<boolean> {
  return fetch(url, { signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}
