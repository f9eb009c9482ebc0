import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Suite } from './system.js';

const FILES: Readonly<Partial<Record<Suite, readonly string[]>>> = {
  locomo: ['locomo', 'locomo.questions'],
  memora: ['memora', 'memora.questions'],
  latency: ['locomo', 'memora', 'locomo.questions'],
};

/** A run that stops on bad data would take the place of a good one in the results. */
export function requireDataFiles(dataFolder: string, suites: readonly Suite[]): void {
  for (const name of new Set(suites.flatMap((suite) => FILES[suite] ?? suite))) {
    const file = join(dataFolder, `${name}.jsonl`);
    if (!existsSync(file)) throw new Error(`${file} does not exist`);
    for (const [n, line] of readFileSync(file, 'utf8').trimEnd().split('\n').entries()) {
      try {
        JSON.parse(line);
      } catch (cause) {
        throw new Error(`${file}:${n + 1} is not JSON`, { cause });
      }
    }
  }
}
