import { isUtf8 } from 'node:buffer';
import { basename } from 'node:path';
import { byteText } from '../../memory/capture/intake/decode.js';
import { UnreadableFile } from '../../memory/capture/intake/finding.js';
import type { Note } from '../../memory/notes/note.js';
import { counted } from '../../wording/phrases.js';
import { type ApiClient, Refusal } from '../api-client.js';
import { causeOf, codeOf } from '../errors.js';
import type { CommonOptions } from '../options.js';
import type { ReportProgress } from '../progress.js';
import { say } from '../terminal.js';
import { SIGNATURE } from '../transfer/markdown.js';
import { type MarkdownNote, notesInMarkdown } from './markdown-notes.js';
import { type Skip, Skips } from './skips.js';
import type { Source } from './sources.js';

/** A larger file is a book or a log, and no memory. */
const MAX_MEGABYTES = 1;
const LONGEST_TAG = 200;

export interface MarkdownOptions extends CommonOptions {
  readonly dryRun?: boolean;
  /** The user vouches for the file. Otherwise its notes count as an agent's, since agents write such files too. */
  readonly verified?: boolean;
}

export interface MarkdownSummary {
  readonly added: readonly Pick<Note, 'id' | 'kind' | 'status' | 'text'>[];
  readonly duplicates: number;
  readonly skipped: readonly Skip[];
  readonly dryRun: boolean;
}

export async function importMarkdown(
  api: ApiClient,
  sources: readonly Source[],
  options: MarkdownOptions,
  report: ReportProgress,
): Promise<MarkdownSummary> {
  const { space, user, dryRun = false, verified } = options;
  const writer = api.actingAs(verified ? 'reviewer' : 'agent');
  const skips = new Skips(say);
  const added = new Map<string, MarkdownSummary['added'][number]>();
  let duplicates = 0;
  for (const source of sources) {
    const file = source.name;
    const tags = [basename(file).slice(0, LONGEST_TAG)];
    for (const { line, ...content } of await notesIn(source, skips)) {
      try {
        const body = { ...content, tags, space, user, dryRun, once: true };
        const { id, kind, status, text, existed } = await writer.post<Note & { existed?: true }>('/v1/notes', body);
        if (existed || added.has(id)) duplicates++;
        else added.set(id, { id, kind, status, text });
      } catch (error) {
        if (!(error instanceof Refusal && error.problem.field === 'text')) throw error;
        skips.add({ file, line, reason: error.message });
      }
      report(`Read ${counted(added.size + duplicates, 'note')}`);
    }
  }
  skips.sayWhatWasNotShown();
  return { added: [...added.values()], duplicates, skipped: skips.all, dryRun };
}

async function notesIn(source: Source, skips: Skips): Promise<MarkdownNote[]> {
  try {
    const notes = notesInMarkdown(await markdownOf(source));
    if (notes.length === 0) say(`${source.name}: holds nothing to make a note of`);
    return notes;
  } catch (error) {
    if (!(error instanceof UnreadableFile || codeOf(error))) throw error;
    skips.add({
      file: source.name,
      reason: error instanceof UnreadableFile ? error.message : `cannot be read: ${causeOf(error)}`,
    });
    return [];
  }
}

async function markdownOf({ open }: Source): Promise<string> {
  let bytes = '';
  for await (const chunk of byteText(open())) {
    bytes += chunk;
    if (bytes.length > MAX_MEGABYTES * 1024 * 1024)
      throw new UnreadableFile(`is over ${MAX_MEGABYTES} MB, which is too long for a memory file`);
  }
  const raw = Buffer.from(bytes, 'latin1');
  if (!isUtf8(raw) || raw.includes(0)) throw new UnreadableFile('is not in UTF-8; save the file as UTF-8');
  const markdown = new TextDecoder().decode(raw);
  if (markdown.startsWith(SIGNATURE)) {
    throw new UnreadableFile(
      "is a page of Somni's own export, for reading; to move a memory, use `somni export` and `somni import`",
    );
  }
  return markdown;
}
