import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dreamAll } from '../../harness/dream-all.js';
import { counted, millisecondsOf, ratio } from '../../harness/figures.js';
import { megabytesOf } from '../../harness/processes.js';
import { SPACE } from '../bulk.js';
import { generatedSessions } from '../sessions.js';
import type { Case, Workshop } from '../workshop.js';

const [FEW, MANY] = [600, 6000];
const SAMPLE_MS = 200;

interface Cost {
  readonly seconds: number;
  readonly serverMegabytes: number;
  readonly commandMegabytes: number;
}

/** `somni ingest` of one file into an empty server, and dreams until nothing is pending. */
export const importing: Case = async (workshop) => {
  // The smaller runs on both sides of the larger, so that a drift in the machine's speed cancels out.
  const [before, many, after] = [
    await costOf(workshop, FEW),
    await costOf(workshop, MANY),
    await costOf(workshop, FEW),
  ];
  const against = (name: string, measure: keyof Cost, unit: string, atMost: number) =>
    ratio(name, many[measure], (before[measure] + after[measure]) / 2, unit, atMost);
  return [
    against(`Time to import and dream ${counted(MANY)} sessions against ${counted(FEW)}`, 'seconds', 's', 12),
    against("The server's peak memory", 'serverMegabytes', 'MB', 1.5),
    against("The command's peak memory", 'commandMegabytes', 'MB', 1.5),
  ];
};

async function costOf(workshop: Workshop, count: number): Promise<Cost> {
  const { command, dataFolder } = workshop.settings;
  const file = join(workshop.emptyFolder(), 'logs.jsonl');
  const lines = generatedSessions(dataFolder, count).map((log) => `${JSON.stringify(log)}\n`);
  writeFileSync(file, lines.join(''));
  const server = await workshop.serve();
  const env = { ...process.env, SOMNI_URL: server.url, SOMNI_API_KEY: server.key };
  let commandMegabytes = 0;
  const milliseconds = await millisecondsOf(async () => {
    const ingesting = promisify(execFile)(process.execPath, [command, 'ingest', file], { env });
    const sampler = setInterval(() => {
      commandMegabytes = Math.max(commandMegabytes, megabytesOf(ingesting.child.pid as number, 'peak'));
    }, SAMPLE_MS);
    await ingesting.finally(() => clearInterval(sampler));
    const read = await dreamAll(server, SPACE);
    if (read !== count) throw new Error(`The dreams read ${read} of ${count} sessions.`);
  });
  const serverMegabytes = server.peakMegabytes();
  await workshop.stopServers();
  return { seconds: milliseconds / 1000, serverMegabytes, commandMegabytes };
}
