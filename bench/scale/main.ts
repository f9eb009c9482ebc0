// How Somni's costs grow with its memory. Each figure is a ratio taken in one run, against the built server.
import { existsSync } from 'node:fs';
import { Argument, Command } from 'commander';
import { messageOf } from '../../lib/memory/errors.js';
import { tableOf } from '../harness/figures.js';
import { BUILT_COMMAND } from '../harness/server.js';
import { check } from './cases/check.js';
import { dreaming } from './cases/dreaming.js';
import { growth } from './cases/growth.js';
import { importing } from './cases/import.js';
import { oldSessions } from './cases/old-sessions.js';
import { type Case, Workshop } from './workshop.js';

const CASES: Readonly<Record<string, Case>> = {
  growth,
  check,
  dreaming,
  'old-sessions': oldSessions,
  import: importing,
};

async function run(dataFolder: string, names: string[], options: { keep?: string; command: string }): Promise<void> {
  if (!existsSync(options.command)) throw new Error(`${options.command} is missing. Run \`npm run build\`.`);
  const workshop = new Workshop({ dataFolder, ...options });
  try {
    for (const [name, measure] of Object.entries(CASES)) {
      if (names.length > 0 && !names.includes(name)) continue;
      const start = performance.now();
      const figures = await measure(workshop);
      await workshop.stopServers();
      console.log(tableOf(`${name} (${Math.round((performance.now() - start) / 1000)} s)`, figures));
    }
  } finally {
    await workshop.close();
  }
}

await new Command('npm run bench:scale --')
  .argument('<data>', "the folder of the scorer's data")
  .addArgument(new Argument('[cases...]', 'default: all').choices(Object.keys(CASES)))
  .option('--keep <folder>', 'keep the filled data folders here, and use those of an earlier run')
  .option('--command <file>', 'the build to measure', BUILT_COMMAND)
  .action(run)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
