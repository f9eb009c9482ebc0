import { listLeftOut, sumLeftOut } from '../../memory/capture/intake/left-out.js';
import { OWN_FORMAT } from '../../memory/capture/intake/recognise.js';
import { groupBy } from '../../memory/collections.js';
import { whole } from '../../wording/amounts.js';
import { counted } from '../../wording/phrases.js';
import type { FileSummary, IngestOptions, IngestSummary } from '../ingest/ingest.js';
import type { Line } from '../terminal.js';
import { commandLine, someOf } from './words.js';

/** With more, files are told of by format. */
const FILES_LISTED = 20;

export function summaryLines(summary: IngestSummary, options: IngestOptions): Line[] {
  const { accepted, duplicates, discarded, sessions, spaces, skipped, dryRun } = summary;
  const files = fileLines(summary.files);
  const skips = `${whole(skipped.length)} skipped`;
  if (sessions === 0) return [...files, `No log was ${skipped.length > 0 ? `taken: ${skips}` : 'found'}.`];
  const where = `${counted(sessions, 'session')} in ${spaces.length > 1 ? 'spaces' : 'space'} ${someOf(spaces)}`;
  const discards = discarded > 0 ? `, ${counted(discarded, 'log')} discarded as marked` : '';
  const next = dryRun ? 'the same command without --dry-run' : commandLine(['dream'], options);
  return [
    ...files,
    `${dryRun ? 'Would store' : 'Stored'} ${counted(accepted, 'new event')} from ${where}.`,
    `${counted(duplicates, 'duplicate')}, ${skips}${discards}.`,
    ...(accepted > 0 ? [`Next: ${next}`] : []),
  ];
}

/** What one reading of a watched file brought. */
export function changeLine({ accepted, duplicates, skipped, dryRun }: IngestSummary, file: FileSummary): string {
  if (file.noConversation) return fileLine([file]);
  const parts = [
    file.format,
    `${counted(accepted, 'new event')}${dryRun ? ' would be stored' : ''}`,
    duplicates > 0 && counted(duplicates, 'duplicate'),
    skipped.length > 0 && `${whole(skipped.length)} skipped`,
  ];
  const kinds = listLeftOut(file.leftOut);
  return `${file.file}: ${parts.filter(Boolean).join(', ')}${kinds && `; left out: ${kinds}`}`;
}

function fileLines(files: readonly FileSummary[]): string[] {
  // The totals say all that there is to say of Somni's own logs, and the skips of what could not be read.
  const told = files.filter(({ format, noConversation }) => format !== null || noConversation);
  const isPlain = (file: FileSummary): boolean =>
    file.format === OWN_FORMAT && !file.noConversation && !listLeftOut(file.leftOut);
  if (told.every(isPlain)) return [];
  if (told.length <= FILES_LISTED) return told.map((file) => fileLine([file]));
  return [...groupBy(told, (file) => `${file.noConversation} ${file.format}`).values()].map(fileLine);
}

/** The files are alike in their format, and in whether they hold a conversation. */
function fileLine(files: readonly [FileSummary, ...FileSummary[]]): string {
  const [{ file, format, noConversation }] = files;
  const paths = files.map((each) => each.file);
  const names = noConversation ? ` (${someOf(paths, 3)})` : '';
  const subject = files.length === 1 ? file : counted(files.length, 'file') + names;
  const events = files.reduce((sum, each) => sum + each.events, 0);
  const content = noConversation
    ? `${files.length === 1 ? 'holds' : 'hold'} no conversation`
    : counted(events, 'event');
  const kinds = listLeftOut(sumLeftOut(files.map(({ leftOut }) => leftOut)));
  return `${subject}: ${format ? `${format}, ` : ''}${content}${kinds && `; left out: ${kinds}`}`;
}
