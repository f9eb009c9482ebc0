import { Cache } from './cache.js';
import { requireDataFiles } from './data-files.js';
import { measure } from './measure.js';
import { type Options, readOptions, USAGE } from './options.js';
import { addToReport } from './report.js';
import type { Run } from './results.js';
import { SYSTEMS } from './systems/index.js';
import { faultsOf, tablesOf } from './table.js';

const { dataFolder, suites, systems, out, cacheFolder } = checkedOptions();
const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort());

const runs: Run[] = [];
const bench = { dataFolder, cache: new Cache(cacheFolder), signal: interruption.signal, onError };
for await (const run of measure(systems, suites, bench)) {
  const { system, suite, figures, stopped, seconds } = run;
  console.log(JSON.stringify({ system, suite, ...figures, stopped, seconds }));
  runs.push(run);
  if (out) addToReport(out, SYSTEMS, [run]);
}
// Standard output stays one JSON object a line.
console.error(runs.length > 0 ? `\n${tablesOf(SYSTEMS, runs)}` : 'Nothing was measured.');
if (interruption.signal.aborted || runs.some((run) => faultsOf(run).length > 0)) process.exitCode = 1;

function checkedOptions(): Options {
  if (process.argv.includes('--help')) {
    console.log(USAGE);
    process.exit(0);
  }
  try {
    const options = readOptions(process.argv.slice(2));
    requireDataFiles(options.dataFolder, options.suites);
    // A folder that cannot take the results must not be found out after the work.
    if (options.out) addToReport(options.out, SYSTEMS, []);
    return options;
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

function onError({ cause, message }: Error): void {
  console.error(typeof cause === 'string' && cause ? cause : message);
}
