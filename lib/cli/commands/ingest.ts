import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { counted } from '../../wording/phrases.js';
import { withSomni } from '../connect.js';
import { CommandError, UsageError } from '../errors.js';
import { EXIT } from '../exit-codes.js';
import type { IngestOptions } from '../ingest/ingest.js';
import { findSources } from '../ingest/sources.js';
import { action, notEmpty, withCommonOptions } from '../options.js';
import { interruption, unlessInterrupted } from '../process.js';
import { withProgress } from '../progress.js';
import { STANDARD_INPUT } from '../standard-input.js';
import { print, printJson } from '../terminal.js';
import { someOf } from '../views/words.js';
import { ingestMarkdown, isMarkdown } from './ingest-markdown.js';

const DETAILS = `Each file's format is recognised by itself. --format takes:
  somni                 {"session": "s1", "events": [{"type": "user", "text": …
  claude-code, codex    transcripts
  openai-chat, openai-responses, anthropic, bedrock-converse, strands,
  vercel-ai, langchain  requests, responses and messages
  bedrock-invocation-log, langsmith, otel, atif
  markdown              a memory file such as CLAUDE.md, which becomes notes

A file holds one JSON value, JSON Lines, an array or several values in a row,
and may be gzipped. In a folder, .json, .jsonl and .ndjson files are read.
Reading a file again stores nothing twice.

Exit codes: 0 all was taken, 3 some was skipped, 1 nothing could be taken.`;

interface Options extends IngestOptions {
  readonly watch?: boolean;
  readonly verified?: boolean;
}

export function addIngest(program: Command): void {
  const command = program
    .command('ingest')
    .description("store agents' logs from files, folders or standard input")
    .argument('[paths...]', 'files and folders, or - for standard input')
    .option('--format <name>', 'read every file in this format', (name) => name.toLowerCase())
    .option('--session <id>', 'the session for input that names none', notEmpty)
    .option('--watch', 'go on reading new and growing files, until Ctrl-C')
    .option('--verified', 'for Markdown: you vouch for it, so its notes are verified')
    .option('--dry-run', 'report what would be stored, and store nothing')
    .action(action(ingest));
  withCommonOptions(command, {
    space: 'the space for logs that name none; others keep their own',
    user: 'the user for logs that name none; others keep their own',
    details: DETAILS,
    examples: [
      'somni ingest examples/week.jsonl',
      'somni ingest logs/ --space shop --dry-run',
      'somni ingest request.json response.json --session s1',
      'somni ingest --watch ~/.codex/sessions --space api',
      'somni ingest CLAUDE.md --dry-run',
      'jq -c .log wrapped.jsonl | somni ingest -',
    ],
  });
}

async function ingest(paths: string[], options: Options): Promise<void> {
  const markdown = isMarkdown(paths, options.format);
  if (markdown) checkMarkdownOptions(options);
  else await checkOptions(options);
  if (options.watch) return watch(paths, options);
  if (paths.length === 0 && process.stdin.isTTY) {
    throw new UsageError('Name a file or a folder, or pipe logs in: somni ingest logs.jsonl');
  }
  const inputs = paths.length > 0 ? paths : [STANDARD_INPUT];
  if (markdown) return ingestMarkdown(inputs, options);
  const sources = findSources(inputs);
  const { ingestSources } = await import('../ingest/ingest.js');
  const { summaryLines } = await import('../views/ingest.js');
  await withSomni(options, options.dryRun ? 'dry-run' : 'create', async ({ api, local }) => {
    const summary = await withProgress(async (report) => {
      const sent = await ingestSources(api, sources, options, report);
      const onProgress = (embedded: number): void => report(`Indexing: ${counted(embedded, 'passage')} embedded`);
      if (!options.dryRun && sent.sessions > 0) await unlessInterrupted(local?.finishIndexing(onProgress));
      return sent;
    }).catch((error: unknown) => {
      if (!interruption.aborted) throw error;
      throw new CommandError('Stopped. What was sent is kept, and the same command adds the rest.');
    });
    if (options.json) printJson(summary);
    else print(summaryLines(summary, options));
    if (summary.sessions === 0) process.exitCode = EXIT.failed;
    else if (summary.skipped.length > 0) process.exitCode = EXIT.skipped;
  });
}

async function watch(paths: string[], options: IngestOptions): Promise<void> {
  if (paths.length === 0 || paths.includes(STANDARD_INPUT)) {
    throw new UsageError('--watch follows files, not standard input. Name a folder: somni ingest --watch logs/');
  }
  const missing = paths.filter((path) => !existsSync(path));
  if (missing.length > 0) throw new CommandError(`Cannot watch ${someOf(missing)}: no such file or folder.`);
  const { watchPaths } = await import('../ingest/watch.js');
  await withSomni(options, options.dryRun ? 'dry-run' : 'create', (somni) => watchPaths(somni, paths, options));
}

function checkMarkdownOptions({ watch, session }: Options): void {
  if (!watch && session === undefined) return;
  throw new UsageError(`${watch ? '--watch' : '--session'} is for logs, and Markdown becomes notes. Leave it out.`);
}

/** Not left to commander, which would need every reader loaded before any command could start. */
async function checkOptions({ format, session, verified }: Options): Promise<void> {
  if (verified) throw new UsageError('--verified is for Markdown, which becomes notes. Leave it out for logs.');
  const { FORMAT_NAMES } = await import('../../memory/capture/intake/recognise.js');
  if (format !== undefined && !FORMAT_NAMES.includes(format)) {
    throw new UsageError(`--format must be one of ${FORMAT_NAMES.join(', ')} or markdown.`);
  }
  const { nameSchema } = await import('../../memory/govern/names.js');
  const [issue] = nameSchema.optional().safeParse(session).error?.issues ?? [];
  if (issue) throw new UsageError(`--session: ${issue.message}.`);
}
