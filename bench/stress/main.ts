// Faults and load, against the built server on loopback. It needs Linux.
import { Argument, Command } from 'commander';
import { wholeNumber } from '../../lib/cli/options.js';
import { messageOf } from '../../lib/memory/errors.js';
import { tableOf } from '../harness/figures.js';
import { CASES } from './cases/index.js';
import { type Effort, Rig } from './rig.js';

async function run(names: string[], effort: Effort): Promise<void> {
  for (const [name, measure] of Object.entries(CASES)) {
    if (names.length > 0 && !names.includes(name)) continue;
    const start = performance.now();
    const figures = await Rig.run(measure, effort).catch((error: unknown) => [
      { name: 'It stopped', measured: messageOf(error), target: 'no error', met: false },
    ]);
    console.log(tableOf(`${name} (${Math.round((performance.now() - start) / 1000)} s)`, figures));
    if (figures.some(({ met }) => met === false)) process.exitCode = 1;
  }
}

await new Command('npm run stress --')
  .addArgument(new Argument('[cases...]', 'default: all').choices(Object.keys(CASES)))
  .option('--seed <n>', 'for the logs, and the moments of faults', wholeNumber(1, 2 ** 30), 20_261_230)
  .option('--quick', 'as in the tests: seconds of each case', false)
  .action(run)
  .parseAsync();
