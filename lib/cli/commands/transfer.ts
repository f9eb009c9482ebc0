import type { Command } from 'commander';
import { action, type CommonOptions, notEmpty, ONE_SPACE, withCommonOptions } from '../options.js';
import type { ExportOptions } from '../transfer/export.js';

const EXPORT_DETAILS = `The file holds every user's sanitized words and the space's masking key, with
which a guess at a masked value can be tested. Keep it as you keep the data.`;

const IMPORT_DETAILS = `It adds what the space lacks and overwrites nothing, so it is safe to run again,
and that finishes one that was stopped. The file may be gzipped.

Exit codes: 0 all is there, 3 some records were skipped, 1 or 2 it was refused.`;

export function addTransfer(program: Command): void {
  const exporter = program
    .command('export')
    .description('write a whole space as JSON Lines, or its notes as Markdown')
    .argument('[file]', 'where to write; .gz is gzipped (default: standard output)', notEmpty)
    .option('--markdown <dir>', 'write the notes in use to this folder instead', notEmpty)
    .option('--all', 'with --markdown, also the notes that are out of use')
    .action(
      action(async (file: string | undefined, options: ExportOptions) =>
        (await import('../transfer/export.js')).runExport(file, options),
      ),
    );
  withCommonOptions(exporter, {
    space: ONE_SPACE,
    details: EXPORT_DETAILS,
    examples: ['somni export shop.jsonl --space shop', 'somni export --markdown notes/ --space shop'],
  });

  const importer = program
    .command('import')
    .description('add a space from the file that `somni export` wrote')
    .argument('[file]', 'the export, or - for standard input', notEmpty)
    .action(
      action(async (file: string | undefined, options: CommonOptions) =>
        (await import('../transfer/import.js')).runImport(file, options),
      ),
    );
  withCommonOptions(importer, {
    space: 'the name to import it under (default: the one in the file)',
    details: IMPORT_DETAILS,
    examples: ['somni import shop.jsonl', 'somni export --space shop | somni import - --space shop-staging'],
  });
}
