import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compareText } from '../../memory/collections.js';
import { NOTE_KINDS, type Note } from '../../memory/notes/note.js';
import { counted } from '../../wording/phrases.js';
import type { ApiClient } from '../api-client.js';
import { CommandError, causeOf, codeOf } from '../errors.js';
import { print, printJson } from '../terminal.js';
import { commandLine } from '../views/words.js';
import type { ExportOptions } from './export.js';
import { fileOf, INDEX_FILE, indexPage, notePage, SIGNATURE } from './markdown.js';

/** So many notes at their largest fit one answer. */
const NOTES_A_PAGE = 100;

export async function exportMarkdown(
  api: ApiClient,
  space: string,
  folder: string,
  options: ExportOptions,
): Promise<void> {
  const status = options.all ? 'all' : undefined;
  const notes = await api.list<Note>('/v1/notes', { space, status, limit: NOTES_A_PAGE });
  notes.sort((a, b) => compareText(a.createdAt, b.createdAt) || compareText(a.id, b.id));

  let removed: number;
  try {
    removed = writeFolder(folder, space, notes);
  } catch (error) {
    throw codeOf(error) ? new CommandError(`Cannot write to ${folder}: ${causeOf(error)}.`) : error;
  }
  if (options.json) return printJson({ space, folder, notes: notes.length, removed });
  const gone = removed > 0 ? `, and removed the files of ${counted(removed, 'other')}` : '';
  print([
    `Wrote ${counted(notes.length, 'note')} of space ${space} to ${folder}${gone}.`,
    notes.length > 0
      ? `Start at ${join(folder, INDEX_FILE)}.`
      : `Next: ${commandLine(['dream', '--space', space], options)}`,
  ]);
}

/** The folder then shows exactly these notes. Only files that an export wrote are replaced or removed. */
function writeFolder(folder: string, space: string, notes: readonly Note[]): number {
  const files = new Map([
    [INDEX_FILE, indexPage(space, notes)],
    ...notes.map((note) => [fileOf(note), notePage(note)] as const),
  ]);
  const textOf = (name: string): string =>
    lstatSync(join(folder, name)).isFile() ? readFileSync(join(folder, name), 'utf8').replaceAll('\r\n', '\n') : '';
  const frontOf = (text = ''): string => text.slice(0, text.indexOf('\n---\n'));
  for (const [name, text] of files) {
    if (!lstatSync(join(folder, name), { throwIfNoEntry: false })) continue;
    const isOwn = name === INDEX_FILE ? frontOf(textOf(name)) === frontOf(text) : textOf(name).startsWith(SIGNATURE);
    if (!isOwn)
      throw new CommandError(`${join(folder, name)} is not from an export of this space. Name another folder.`);
  }
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), text, { mode: 0o600 });
  }
  const stale = NOTE_KINDS.map((kind) => `${kind}s`)
    .flatMap((kind) =>
      existsSync(join(folder, kind)) ? readdirSync(join(folder, kind)).map((name) => `${kind}/${name}`) : [],
    )
    .filter((name) => !files.has(name) && /\/n_[0-9a-f]+\.md$/.test(name) && textOf(name).startsWith(SIGNATURE));
  for (const name of stale) rmSync(join(folder, name));
  return stale.length;
}
