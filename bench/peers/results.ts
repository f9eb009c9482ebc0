import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Suite } from './system.js';

const runSchema = z.object({
  system: z.string(),
  suite: z.string(),
  date: z.string(),
  hardware: z.string(),
  versions: z.record(z.string(), z.string()),
  /** Of the whole suite, loading included. */
  seconds: z.number(),
  figures: z.record(z.string(), z.number()).optional(),
  /** What stopped a run that has no figures. */
  stopped: z.string().optional(),
});

/** One system in one suite. Each has its own date, hardware and versions, since runs of different days merge. */
export type Run = z.infer<typeof runSchema>;

export function runOf(runs: readonly Run[], system: string, suite: Suite): Run | undefined {
  return runs.find((run) => run.system === system && run.suite === suite);
}

/** The later run of a system and suite stands, even if it failed: old figures must not pass for today's. */
export function merged(runs: readonly Run[], run: Run): Run[] {
  const keyOf = ({ system, suite }: Run): string => `${system} ${suite}`;
  return [...runs.filter((other) => keyOf(other) !== keyOf(run)), run].sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
}

export function readRuns(folder: string): Run[] {
  const file = join(folder, 'results.json');
  if (!existsSync(file)) return [];
  try {
    return z.object({ runs: z.array(runSchema) }).parse(JSON.parse(readFileSync(file, 'utf8'))).runs;
  } catch (cause) {
    throw new Error(`${file} does not hold this benchmark's results: move it, or choose another --out`, { cause });
  }
}

export function writeRuns(folder: string, runs: readonly Run[]): void {
  const draft = join(folder, `results.${process.pid}.part`);
  writeFileSync(draft, `${JSON.stringify({ runs }, null, 2)}\n`);
  renameSync(draft, join(folder, 'results.json'));
}

export function thisHardware(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  return `${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory} GiB, ${process.platform} ${process.arch}`;
}
