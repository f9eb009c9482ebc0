import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { type Connection, inScratchFolder, withFolder } from '../../lib/cli/connect.js';
import { runProcess, unlessInterrupted } from '../../lib/cli/process.js';
import { readSettings } from '../../lib/cli/settings.js';
import { print, say } from '../../lib/cli/terminal.js';
import type { Config } from '../../lib/runtime/config.js';
import { type ConsoleOptions, serveConsole, wantsConsole } from './console.js';
import { addRecentWork } from './recent-work.js';
import { tellStory } from './story.js';

const MODEL_PATIENCE_MS = 15_000;
const ADDING =
  'Adding made-up work: sessions with and without memory, a conflict, a quarantine, a dream, and one undreamed session.';

async function isReadyInTime({ local }: Connection): Promise<boolean> {
  let ready = false;
  const loading = local?.ready().then(() => {
    ready = true;
  });
  await unlessInterrupted(Promise.race([loading, sleep(MODEL_PATIENCE_MS, undefined, { ref: false })]));
  return ready;
}

/** Gives false, and shows nothing, if the embedding model comes too late. */
async function run(config: Config, options: ConsoleOptions): Promise<boolean> {
  let told = false;
  let serves = false;
  await withFolder(config, async (somni) => {
    if (config.embedder && !(await isReadyInTime(somni))) return;
    await tellStory(somni);
    told = true;
    serves = await wantsConsole(options);
    if (!serves) return;
    print(['', ADDING]);
    await addRecentWork(somni.api);
  });
  if (serves) await serveConsole(config, options);
  return told;
}

const options = new Command('npm run demo --')
  .description("Somni on one agent's week of work, in a temporary folder.")
  .option('--console', "then serve the console on the demo's data, without asking")
  .option('--no-open', 'start no browser')
  .showHelpAfterError()
  .parse()
  .opts<ConsoleOptions>();

await runProcess(async () => {
  const config = await readSettings(undefined);
  if (await inScratchFolder(config, (scratch) => run(scratch, options))) return;
  say('somni: The embedding model is slow to arrive, so this demo searches by keyword.');
  await inScratchFolder({ ...config, embedder: undefined }, (scratch) => run(scratch, options));
});
