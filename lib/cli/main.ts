import { Command, CommanderError } from 'commander';
import { VERSION } from '../version.js';
import { addArchive } from './commands/archive.js';
import { addAudit } from './commands/audit.js';
import { addAws } from './commands/aws.js';
import { addBackup } from './commands/backup.js';
import { addCheck } from './commands/check.js';
import { addConnect } from './commands/connect.js';
import { addDigest } from './commands/digest.js';
import { addDream } from './commands/dream.js';
import { addEffects } from './commands/effects.js';
import { addErase } from './commands/erase.js';
import { addFeedback } from './commands/feedback.js';
import { addGraph } from './commands/graph.js';
import { addIngest } from './commands/ingest.js';
import { addInject } from './commands/inject.js';
import { addKeys } from './commands/keys.js';
import { addMcp } from './commands/mcp.js';
import { addNotes } from './commands/notes.js';
import { addPolicy } from './commands/policy.js';
import { addReindex } from './commands/reindex.js';
import { addReport } from './commands/report.js';
import { addResanitize } from './commands/resanitize.js';
import { addReview } from './commands/review.js';
import { addRollback } from './commands/rollback.js';
import { addScratchpad } from './commands/scratchpad.js';
import { addServe } from './commands/serve.js';
import { addSessions } from './commands/sessions.js';
import { addTransfer } from './commands/transfer.js';
import { addWhy } from './commands/why.js';
import { EXIT } from './exit-codes.js';
import { runProcess } from './process.js';
import { say } from './terminal.js';

const COMMANDS = [
  addIngest,
  addDream,
  addNotes,
  addGraph,
  addDigest,
  addInject,
  addCheck,
  addScratchpad,
  addFeedback,
  addSessions,
  addWhy,
  addReview,
  addRollback,
  addEffects,
  addReport,
  addArchive,
  addErase,
  addAudit,
  addPolicy,
  addResanitize,
  addTransfer,
  addReindex,
  addBackup,
  addServe,
  addConnect,
  addMcp,
  addKeys,
  addAws,
];

const MORE_HELP = `
Examples:
  somni ingest logs.jsonl
  somni dream
  somni notes
  somni inject "Report last week's revenue"
  somni check sql '{"query": "SELECT * FROM orders"}'

Where the memory is:
  --data DIR; else the server at SOMNI_URL, with SOMNI_API_KEY;
  else the folder SOMNI_DATA; else your usual folder for data.

Exit codes:
  0 fine, 1 failed, 2 bad usage, 3 some input was skipped,
  4 check warned, 5 check blocked, 130 interrupted`;

export function main(argv: readonly string[]): Promise<void> {
  const program = new Command('somni')
    .description('Long-term memory for AI agents: logs go in, and tested notes come back.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text) => `somni: ${text}`.trimEnd().split('\n').forEach(say) })
    .showHelpAfterError('Add --help for the usage and examples.')
    .addHelpText('after', MORE_HELP);
  for (const addCommand of COMMANDS) addCommand(program);
  return runProcess(async () => {
    try {
      await program.parseAsync(argv);
    } catch (error) {
      if (!(error instanceof CommanderError)) throw error;
      process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.usage;
    }
  });
}
