import type { Command } from 'commander';
import type { MetricsReport } from '../../memory/govern/measure/report.js';
import { counted } from '../../wording/phrases.js';
import { withSomni } from '../connect.js';
import { action, type CommonOptions, notEmpty, ONE_SPACE, withCommonOptions } from '../options.js';
import { hintAtSpaces, oneSpace } from '../spaces.js';
import { print, printJson, say } from '../terminal.js';
import { reportLines } from '../views/report.js';
import { commandLine } from '../views/words.js';

interface ReportOptions extends CommonOptions {
  readonly from?: string;
  readonly to?: string;
}

export function addReport(program: Command): void {
  const command = program
    .command('report')
    .description('measure the memory, and the agent with memory and without')
    .option('--from <day>', 'the first day, such as 2026-10-01 (default: the first with data)', notEmpty)
    .option('--to <day>', 'the last day (default: the last with data)', notEmpty)
    .action(action(printReport));
  withCommonOptions(command, {
    space: ONE_SPACE,
    details: 'Days are in UTC. A session counts on the day that it began, once a dream has read it.',
    examples: ['somni report', 'somni report --space shop --from 2026-10-01 --to 2026-10-31', 'somni report --json'],
  });
}

function printReport(options: ReportOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const { from, to } = options;
    const space = await oneSpace(api, options.space);
    const report = await api.get<MetricsReport>('/v1/metrics', { space, from, to });
    if (options.json) printJson(report);
    else if (report.days.length > 0) print(reportLines(report, from !== undefined));

    const { sessions, atLeast } = report.unmeasured;
    if (sessions > 0 || atLeast) {
      const some =
        sessions > 0 ? `${atLeast ? 'at least ' : ''}${counted(sessions, 'session')}` : 'some older sessions';
      say(`Not measured yet: ${some}. Next: ${commandLine(['dream', '--space', space], options)}`);
    } else if (report.days.length === 0) {
      const next = from || to ? ' on these days. Try it without --from and --to.' : '. Send logs with `somni ingest`.';
      say(`"${space}" has nothing to measure${next}`);
      await hintAtSpaces(api, options.space);
    }
  });
}
