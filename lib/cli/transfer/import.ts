import {
  emptyReport,
  type ImportReport,
  joinReports,
  SKIP_REASONS,
  type SkipCode,
  sumOf,
} from '../../memory/govern/transfer/report.js';
import { whole } from '../../wording/amounts.js';
import { counted } from '../../wording/phrases.js';
import { type ApiClient, Refusal } from '../api-client.js';
import { withSomni } from '../connect.js';
import { CommandError, UsageError } from '../errors.js';
import { EXIT } from '../exit-codes.js';
import type { CommonOptions } from '../options.js';
import { interruption, unlessInterrupted } from '../process.js';
import { withProgress } from '../progress.js';
import { STANDARD_INPUT } from '../standard-input.js';
import { type Line, print, printJson } from '../terminal.js';
import { commandLine, someOf } from '../views/words.js';
import { contentsOf } from './contents.js';
import { linesOf, withCheckedFile } from './export-file.js';

/** With one more line, a request stays under 5 MB, and under Lambda's 6 MB as a JSON string. */
const PAGE_BYTES = 1_000_000;
const PAGE_RECORDS = 2000;
/** Each is the client's own run of retries. Together they outlast the lease of an import that was killed. */
const ROUNDS_WHILE_HELD = 3;

export async function runImport(file: string | undefined, options: CommonOptions): Promise<void> {
  if (file === undefined && process.stdin.isTTY)
    throw new UsageError('Name an export, or pipe one in: somni import space.jsonl');
  await withCheckedFile(file ?? STANDARD_INPUT, (path, records) =>
    withSomni(options, 'create', async ({ api, local }) => {
      const report = await withProgress(async (show) => {
        const sent = await send(api, path, options.space, (read) =>
          show(`Imported ${whole(read)} of ${counted(records, 'record')}`),
        );
        await unlessInterrupted(
          local?.finishIndexing((embedded) => show(`Indexing: ${counted(embedded, 'text')} embedded`)),
        );
        return sent;
      }).catch((error: unknown) => {
        if (!interruption.aborted) throw error;
        throw new CommandError('Stopped. What was imported is kept, and the same command adds the rest.');
      });
      if (options.json) printJson(report);
      else print(reportLines(report, options));
      if (sumOf(report.skipped) > 0) process.exitCode = EXIT.skipped;
    }),
  );
}

async function send(
  api: ApiClient,
  path: string,
  space: string | undefined,
  onRead: (read: number) => void,
): Promise<ImportReport> {
  let report = emptyReport('');
  let header: string | undefined;
  let waiting: string[] = [];
  let bytes = 0;
  // A server may stop short of a page's end, for lack of time.
  const flush = async (more: boolean): Promise<void> => {
    do {
      const page = await post(api, { space, offset: report.read, more }, `[${[header, ...waiting].join()}]`);
      report = joinReports(report, page);
      waiting = waiting.slice(page.read);
      onRead(report.read);
    } while (more ? waiting.length > 0 : !report.complete);
    bytes = 0;
  };
  for await (const line of linesOf(path)) {
    if (bytes >= PAGE_BYTES || waiting.length >= PAGE_RECORDS) await flush(true);
    if (header === undefined) header = line;
    else waiting.push(line);
    bytes += Buffer.byteLength(line);
  }
  await flush(false);
  return report;
}

async function post(
  api: ApiClient,
  query: { space?: string; offset: number; more: boolean },
  body: string,
): Promise<ImportReport> {
  for (let round = 1; ; round++) {
    try {
      return await api.request<ImportReport>('POST', '/v1/import', query, body);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      if (error instanceof Refusal && error.problem.code === 'busy' && round < ROUNDS_WHILE_HELD) continue;
      if (query.offset === 0) throw error;
      throw new CommandError(`${error.message} Part is imported, and the same command adds the rest.`, error.exitCode);
    }
  }
}

function reportLines(report: ImportReport, options: CommonOptions): Line[] {
  const { space, added, masked, trimmed, unchanged, skipped, problems } = report;
  const skips = Object.entries(skipped).flatMap(([code, count]) => {
    const examples = problems.filter((problem) => problem.code === code).map(({ line, type }) => `${line} (${type})`);
    const where = examples.length > 0 ? [`  Lines ${someOf(examples.slice(0, 5))}${count > 5 ? ', …' : ''}`] : [];
    return [`Skipped ${counted(count, 'record')}, as ${code}. ${SKIP_REASONS[code as SkipCode]}`, ...where];
  });
  return [
    sumOf(added) > 0 ? `Imported into space ${space}: ${contentsOf(added)}.` : `Nothing was added to space ${space}.`,
    ...(unchanged > 0 ? [`It held ${counted(unchanged, 'record')} already.`] : []),
    ...(masked > 0 ? [`The sanitizer masked or held back something in ${counted(masked, 'record')}.`] : []),
    ...(trimmed > 0 ? [`What was erased since is left out of ${counted(trimmed, 'record')}.`] : []),
    ...skips,
    ...(sumOf(added) > 0 ? [`Next: ${commandLine(['notes', '--space', space], options)}`] : []),
  ];
}
