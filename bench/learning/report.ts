import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { armFigures } from './figures.js';
import { plotOf } from './plot.js';
import { loadRuns } from './results.js';
import { tableOf } from './table.js';

/** Writes result.json and plot.svg for all the arms in a folder, and gives their table. */
export function report(folder: string): string {
  const runs = loadRuns(folder);
  const setup = runs[0]?.setup;
  if (!setup) throw new Error(`${folder} holds no results.`);
  const arms = runs.map(armFigures);
  writeFileSync(join(folder, 'result.json'), `${JSON.stringify({ ...setup, arms }, null, 2)}\n`);
  writeFileSync(join(folder, 'plot.svg'), plotOf(setup, arms));
  return tableOf(setup, arms);
}
