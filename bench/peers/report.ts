import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { plotOf } from './plot.js';
import { merged, type Run, readRuns, writeRuns } from './results.js';
import type { System } from './system.js';
import { tablesOf } from './table.js';

/** Merges runs into the folder's results.json, and draws results.md and recall.svg from all that it then holds. */
export function addToReport(folder: string, systems: readonly System[], added: readonly Run[]): void {
  const stranger = ['results.md', 'recall.svg'].find((name) => existsSync(join(folder, name)));
  if (stranger && !existsSync(join(folder, 'results.json'))) {
    throw new Error(`${join(folder, stranger)} is not this benchmark's: move it, or choose another --out`);
  }
  mkdirSync(folder, { recursive: true });
  const runs = added.reduce(merged, readRuns(folder));
  writeRuns(folder, runs);
  writeFileSync(join(folder, 'results.md'), tablesOf(systems, runs));
  const plot = plotOf(systems, runs);
  if (plot) writeFileSync(join(folder, 'recall.svg'), plot);
  else rmSync(join(folder, 'recall.svg'), { force: true });
}
