import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { ShownNote } from '../../memory/notes/shown-note.js';
import { KINDS } from '../../wording/notes.js';
import { counted } from '../../wording/phrases.js';
import { withSomni } from '../connect.js';
import {
  action,
  type CommonOptions,
  choiceOption,
  EVERY_SPACE,
  notEmpty,
  repeated,
  SPACE_NOT_NEEDED,
  wholeNumber,
  withCommonOptions,
} from '../options.js';
import { unlessInterrupted } from '../process.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { hanging, type Line, print, printJson, say, styled } from '../terminal.js';
import { paragraphs } from '../views/layout.js';
import { noteLines } from '../views/note.js';
import { commandLine } from '../views/words.js';

interface ArchiveOptions extends CommonOptions {
  readonly kind?: string;
  readonly limit?: number;
  readonly reason?: string;
}

export function addArchive(program: Command): void {
  const archive = asList(program.command('archive').description('list and restore the notes that fell out of use'));
  asList(archive.command('list').description('list archived notes; the same as `somni archive`'));
  const restore = archive
    .command('restore')
    .description('put archived notes back in use')
    .argument('<id...>', "the notes' ids", (id: string, earlier?: string[]) => repeated(notEmpty(id), earlier))
    .option('--reason <text>', 'why, for their history', notEmpty)
    .action(action(restoreNotes));
  withCommonOptions(restore, {
    space: SPACE_NOT_NEEDED,
    details: 'A restored note has its earlier standing and a whole new lifetime. Pin it to keep it for good.',
    examples: ['somni archive restore NOTE_ID --reason "Needed at the end of each year."'],
  });
}

function asList(command: Command): Command {
  command
    .addOption(choiceOption('--kind <kind>', 'only this kind', KINDS))
    .option('--limit <n>', 'at most this many in each space (default: all)', wholeNumber(1))
    .allowExcessArguments(false)
    .action(action(listArchive));
  return withCommonOptions(command, {
    space: EVERY_SPACE,
    user: "what this user saw (default: every user's notes)",
    examples: ['somni archive', 'somni archive --kind pitfall --space shop'],
  });
}

function listArchive(options: ArchiveOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const { user, kind, limit } = options;
    const lists: ShownNote[][] = [];
    for (const space of await everySpace(api, options.space)) {
      lists.push(await api.list<ShownNote>('/v1/archive', { space, user, kind }, limit));
    }
    const items = lists.flat();
    if (options.json) printJson({ items });
    else print(paragraphs(lists.map(spaceLines)));
    if (items.length === 0) {
      const notes = commandLine(['notes'], options);
      say(`No archived notes${kind || user ? ' match' : ''}. \`${notes}\` shows when each note in use expires.`);
      await hintAtSpaces(api, options.space);
    } else if (!options.json) say(`To restore one: ${commandLine(['archive', 'restore', 'NOTE_ID'], options)}`);
  });
}

function spaceLines(notes: readonly ShownNote[]): Line[] {
  if (!notes[0]) return [];
  const heading = styled('bold', `Space ${notes[0].space}: ${counted(notes.length, 'archived note')}`);
  const lines = notes.flatMap((note) => [
    ...noteLines(note),
    ...hanging(`  ${note.updatedAt.slice(0, 10)} `, note.reason),
  ]);
  return paragraphs([[heading], lines]);
}

function restoreNotes(ids: string[], { reason, ...options }: ArchiveOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api, local }) => {
    const items: ShownNote[] = [];
    for (const id of ids) {
      const note = await api.post<ShownNote>(`${pathOf('notes', id)}/restore`, { reason });
      items.push(note);
      if (!options.json) print([`In use in space ${note.space}.`, ...noteLines(note)]);
    }
    if (options.json) printJson({ items });
    for (const space of new Set(items.map((note) => note.space))) {
      const next = commandLine(['dream', '--space', space], options);
      say(`A newer note may say otherwise. The next dream compares them, and queues a conflict for review: ${next}`);
    }
    await unlessInterrupted(local?.finishIndexing());
  });
}
