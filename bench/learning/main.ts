// Usage: npm run bench:learning -- --help
import { messageOf } from '../../lib/memory/errors.js';
import { readConfig } from '../../lib/runtime/config.js';
import { openModel } from '../../lib/runtime/model.js';
import { runBenchmark } from './benchmark.js';
import { readOptions } from './options.js';
import { report } from './report.js';
import type { Session } from './session.js';

function showProgress(arm: string, { id, correct, question, answer, expected }: Session): void {
  console.error(`${arm} ${id} ${correct ? 'right' : 'wrong'}: ${question} ${answer ?? 'No answer'} (${expected})`);
}

try {
  const options = readOptions(process.argv.slice(2));
  if (!options.report) {
    const config = readConfig(process.env);
    const model = openModel(config.model);
    if (!model) throw new Error('The agent needs a model. Set SOMNI_MODEL to bedrock:ID or openai:NAME.');
    await runBenchmark(model, config, options, showProgress);
  }
  console.log(`${report(options.out)}\n\nresult.json and plot.svg are in ${options.out}.`);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
