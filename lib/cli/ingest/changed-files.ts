import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { causeOf } from '../errors.js';
import { interruption } from '../process.js';
import { say } from '../terminal.js';
import { compareNames, isLogFile, isPassedOver } from './sources.js';

/** Gathers a burst of writes, and outlasts the moment in which the watcher tells of no second change. */
const SETTLE_MS = 200;
/** A file is read from its start at each change, so one that keeps growing rests this many times as long as that took. */
const REST_FACTOR = 3;
const LONGEST_REST_MS = 30_000;

/** Every log file under the paths, and each again when it has changed, until Ctrl-C. */
export async function* changedFiles(paths: readonly string[], onCaughtUp: () => void): AsyncGenerator<string> {
  const named = new Set(paths.map((path) => resolve(path)));
  const due = new Map<string, number>();
  const restsUntil = new Map<string, number>();
  const note = (path: string): void => {
    if (due.has(path) || !(named.has(resolve(path)) || isLogFile(path))) return;
    due.set(path, Math.max(performance.now() + SETTLE_MS, restsUntil.get(path) ?? 0));
  };
  const watcher = watch([...paths], {
    ignored: (path, stats) =>
      !named.has(resolve(path)) &&
      (isPassedOver(basename(path)) ||
        (!!stats && !stats.isDirectory() && !stats.isSymbolicLink() && !isLogFile(path))),
  })
    .on('add', note)
    .on('change', note)
    .on('unlink', (path) => restsUntil.delete(path))
    .on('error', (error) => say(`Some changes may be missed: ${causeOf(error)}`));
  try {
    await Promise.race([new Promise<void>((ready) => watcher.once('ready', ready)), once(interruption, 'abort')]);
    for (let isFirstRound = true; ; isFirstRound = false) {
      await sleep(SETTLE_MS / 2, undefined, { signal: interruption });
      const ready = [...due].filter(([, time]) => isFirstRound || time <= performance.now()).map(([path]) => path);
      for (const path of ready.sort(compareNames)) {
        due.delete(path);
        const began = performance.now();
        yield path;
        const until = performance.now() + Math.min(LONGEST_REST_MS, REST_FACTOR * (performance.now() - began));
        restsUntil.set(path, until);
        if (due.has(path)) due.set(path, Math.max(until, due.get(path) ?? 0));
      }
      if (isFirstRound) onCaughtUp();
    }
  } finally {
    await watcher.close();
  }
}
