import { once } from 'node:events';
import { createWriteStream, renameSync, rmSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { FileRecord } from '../../memory/govern/transfer/format.js';
import { EVIDENCE_LOST, LEFT_BEHIND, type SessionRecord } from '../../memory/govern/transfer/records/sessions.js';
import { counted } from '../../wording/phrases.js';
import type { ApiClient } from '../api-client.js';
import { withSomni } from '../connect.js';
import { CommandError, causeOf, codeOf, UsageError } from '../errors.js';
import { EXIT } from '../exit-codes.js';
import type { CommonOptions } from '../options.js';
import { type ReportProgress, withProgress } from '../progress.js';
import { everySpace, oneSpace } from '../spaces.js';
import { harmless, print, printJson, say } from '../terminal.js';
import { shellWord, someOf } from '../views/words.js';
import { contentsOf } from './contents.js';
import { exportMarkdown } from './markdown-folder.js';

export interface ExportOptions extends CommonOptions {
  readonly markdown?: string;
  readonly all?: boolean;
}

interface Tally {
  readonly records: Record<string, number>;
  /** Sessions of which the file lacks something. */
  incomplete: number;
}

export async function runExport(named: string | undefined, options: ExportOptions): Promise<void> {
  const file = named === '-' ? undefined : named;
  const { markdown, all } = options;
  if (markdown !== undefined && named !== undefined) throw new UsageError('Give a file or --markdown, not both.');
  if (all && markdown === undefined) throw new UsageError('--all goes with --markdown. A file always holds all.');
  if (markdown === undefined && named === undefined && process.stdout.isTTY) {
    throw new UsageError('Name a file, or pipe the export on: somni export space.jsonl');
  }
  await withSomni(options, 'use', async ({ api }) => {
    const space = await oneSpace(api, options.space);
    // An empty export that succeeded could take the place of a good one.
    const spaces = await everySpace(api, undefined);
    if (!spaces.includes(space)) {
      const others = spaces.length > 0 ? `Choose one with --space: ${someOf(spaces)}.` : 'Start with `somni ingest`.';
      throw new CommandError(`The space "${space}" holds nothing to export. ${others}`);
    }
    await (markdown === undefined
      ? exportLines(api, space, file, options)
      : exportMarkdown(api, space, markdown, options));
  });
}

async function exportLines(
  api: ApiClient,
  space: string,
  file: string | undefined,
  options: CommonOptions,
): Promise<void> {
  const tally: Tally = { records: {}, incomplete: 0 };
  const isWhole = await withProgress((report) => {
    const pages = pagesOf(api, space, tally, report);
    return file === undefined ? toStandardOutput(pages) : toFile(pages, file).then(() => true);
  });
  // A reader such as `head` has all that it wants.
  if (!isWhole) return;
  const told = `Exported space ${space}: ${contentsOf(tally.records)}.`;
  if (file === undefined) say(told);
  else if (options.json) printJson({ space, file, ...tally });
  else {
    const care = "It holds users' words and the masking key, so keep it as you keep the data.";
    print([told, `Wrote ${file}. ${care}`, `Next, elsewhere: somni import ${shellWord(file)}`]);
  }
  if (tally.incomplete === 0) return;
  const why = 'a log has not passed the sanitizer yet, or evidence is missing from storage';
  say(`The export lacks part of ${counted(tally.incomplete, 'session')}: ${why}. \`somni sessions\` shows them.`);
  process.exitCode = EXIT.skipped;
}

async function* pagesOf(api: ApiClient, space: string, tally: Tally, report: ReportProgress): AsyncGenerator<string> {
  for await (const items of api.pages<FileRecord>('/v1/export', { space })) {
    for (const record of items) {
      tally.records[record.type] = (tally.records[record.type] ?? 0) + 1;
      const failure = record.type === 'session' && (record as SessionRecord).head.failure;
      if (failure === LEFT_BEHIND || failure === EVIDENCE_LOST) tally.incomplete++;
    }
    yield items.map((record) => `${harmless(JSON.stringify(record))}\n`).join('');
    report(`Exported ${contentsOf(tally.records)}`);
  }
}

/** False when a write failed. */
async function toStandardOutput(pages: AsyncIterable<string>): Promise<boolean> {
  for await (const page of pages) if (await new Promise((written) => process.stdout.write(page, written))) return false;
  return true;
}

/** An earlier export of that name is replaced only by a whole one. */
async function toFile(pages: AsyncIterable<string>, file: string): Promise<void> {
  let partial: string | undefined;
  try {
    const isOrdinary = statSync(file, { throwIfNoEntry: false })?.isFile() ?? true;
    partial = isOrdinary ? `${file}.${process.pid}.partial` : undefined;
    const output = createWriteStream(partial ?? file, { mode: 0o600, flush: isOrdinary });
    await once(output, 'ready');
    await (file.endsWith('.gz') ? pipeline(pages, createGzip(), output) : pipeline(pages, output));
    if (partial) renameSync(partial, file);
  } catch (error) {
    if (partial) rmSync(partial, { force: true });
    throw codeOf(error)?.startsWith('E') ? new CommandError(`Cannot write ${file}: ${causeOf(error)}.`) : error;
  }
}
