import { DEFAULT_SPACE } from '../../memory/scope.js';
import { counted } from '../../wording/phrases.js';
import { withSomni } from '../connect.js';
import { UsageError } from '../errors.js';
import { EXIT } from '../exit-codes.js';
import type { MarkdownOptions, MarkdownSummary } from '../ingest/markdown-memory.js';
import { findSources } from '../ingest/sources.js';
import { unlessInterrupted } from '../process.js';
import { withProgress } from '../progress.js';
import { type Line, print, printJson } from '../terminal.js';
import { commandLine, someOf } from '../views/words.js';

const MARKDOWN_FILES = { pattern: /\.(md|mdc|markdown)$/i, names: '.md, .mdc or .markdown' };

/** A folder's Markdown is read only when asked for: beside logs, it is more often a README than a memory. */
export function isMarkdown(paths: readonly string[], format: string | undefined): boolean {
  if (format !== undefined) return format === 'markdown';
  const named = paths.filter((path) => MARKDOWN_FILES.pattern.test(path));
  if (named.length > 0 && named.length < paths.length) {
    throw new UsageError(`${someOf(named)} would become notes, and the rest logs. Give them in separate commands.`);
  }
  return named.length > 0;
}

export async function ingestMarkdown(paths: readonly string[], options: MarkdownOptions): Promise<void> {
  const sources = findSources(paths, MARKDOWN_FILES);
  const { importMarkdown } = await import('../ingest/markdown-memory.js');
  await withSomni(options, options.dryRun ? 'dry-run' : 'create', async ({ api, local }) => {
    const summary = await withProgress((report) => importMarkdown(api, sources, options, report));
    if (!options.dryRun) await unlessInterrupted(local?.finishIndexing());
    if (options.json) printJson(summary);
    else print(summaryLines(summary, options));
    if (summary.added.length + summary.duplicates === 0) process.exitCode = EXIT.failed;
    else if (summary.skipped.length > 0) process.exitCode = EXIT.skipped;
  });
}

function summaryLines({ added, duplicates, skipped, dryRun }: MarkdownSummary, options: MarkdownOptions): Line[] {
  const { space = DEFAULT_SPACE, verified } = options;
  const held = added.filter(({ status }) => status === 'quarantined').length;
  const notes = counted(added.length, `new ${verified ? 'verified' : 'unconfirmed'} note`);
  const next = commandLine([held > 0 ? 'review' : 'notes', '--space', space], options);
  return [
    ...(dryRun ? added.map(({ kind, text }) => `${kind.padEnd(10)}  ${text}`) : []),
    `${dryRun ? 'Would store' : 'Stored'} ${notes} in space ${space}${held > 0 ? `, ${held} of them held for review` : ''}.`,
    `${counted(duplicates, 'duplicate')}, ${skipped.length} skipped.`,
    ...(added.length > 0 ? [`Next: ${dryRun ? 'the same command without --dry-run' : next}`] : []),
  ];
}
