import { fileURLToPath } from 'node:url';
import type { Cache } from './cache.js';
import { type Run, thisHardware } from './results.js';
import { Stage } from './stage.js';
import type { Installed, Suite, System } from './system.js';

const SCORER = fileURLToPath(new URL('../score.mjs', import.meta.url));

export interface Bench {
  readonly dataFolder: string;
  readonly cache: Cache;
  /** Ends the processes of the suite that is running, and starts no other. */
  readonly signal: AbortSignal;
  /** Takes the whole of an error, of which a run keeps one line. */
  readonly onError: (error: Error) => void;
}

/** Runs each system in each of these suites that applies to it. A failure is a result, and the rest go on. */
export async function* measure(
  systems: readonly System[],
  suites: readonly Suite[],
  bench: Bench,
): AsyncGenerator<Run> {
  for (const system of systems) {
    let installing: Promise<Installed> | undefined;
    for (const suite of suites.filter((each) => system.suites.includes(each))) {
      installing ??= system.install(bench.cache);
      const outcome = await attempt(installing, suite, bench);
      if (bench.signal.aborted) return;
      yield { system: system.name, suite, date: new Date().toISOString(), hardware: thisHardware(), ...outcome };
    }
  }
}

type Outcome = Pick<Run, 'versions' | 'seconds' | 'figures' | 'stopped'>;

async function attempt(installing: Promise<Installed>, suite: Suite, bench: Bench): Promise<Outcome> {
  let versions = {};
  try {
    const installed = await installing;
    versions = installed.versions;
    const began = performance.now();
    const figures = await score(installed, suite, bench);
    return { versions, seconds: Math.round((performance.now() - began) / 1000), figures };
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    if (!bench.signal.aborted) bench.onError(error);
    return { versions, seconds: 0, stopped: error.message };
  }
}

async function score(installed: Installed, suite: Suite, { dataFolder, signal }: Bench): Promise<Run['figures']> {
  const stage = new Stage(signal);
  try {
    const env = { SOMNI_URL: await installed.start(stage), SOMNI_API_KEY: stage.key };
    const printed = await stage.run({ command: process.execPath, args: [SCORER, suite, dataFolder], env });
    const { suite: _, ...figures } = JSON.parse(printed);
    return figures;
  } finally {
    await stage.close();
  }
}
