import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { ShownNote } from '../../memory/notes/shown-note.js';
import { KINDS } from '../../wording/notes.js';
import { counted } from '../../wording/phrases.js';
import type { ApiClient } from '../api-client.js';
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
import { everySpace, hintAtSpaces, listSpaces } from '../spaces.js';
import { type Line, print, printJson, say, styled } from '../terminal.js';
import { paragraphs } from '../views/layout.js';
import { groupedNoteLines, inListOrder, noteInFull, noteLines, STATUSES } from '../views/note.js';
import { commandLine } from '../views/words.js';
import { addNoteWriting } from './notes-write.js';

interface ListOptions extends CommonOptions {
  readonly kind?: string;
  readonly status?: string;
  readonly tag?: string[];
  readonly limit?: number;
}

export function addNotes(program: Command): void {
  const notes = asList(program.command('notes').description('list, search, write and revoke notes'));
  asList(notes.command('list').description('list or search notes; the same as `somni notes`'));
  const show = notes
    .command('show')
    .description('print a note with its record, evidence, trigger, backtest and versions')
    .argument('<id>', "the note's id", notEmpty)
    .action(action(showNote));
  withCommonOptions(show, {
    space: SPACE_NOT_NEEDED,
    user: "with an agent's key: the user whose note it is",
    examples: ['somni notes show NOTE_ID'],
  });
  addNoteWriting(notes);
}

function asList(command: Command): Command {
  command
    .argument('[query...]', 'search for these words, best match first')
    .addOption(choiceOption('--kind <kind>', 'only this kind', KINDS))
    .addOption(choiceOption('--status <status>', 'only this status; without it, notes in use', [...STATUSES, 'all']))
    .option('--tag <tag>', 'only notes with this tag; may be repeated', repeated)
    .option('--limit <n>', 'at most this many in each space (default: all)', wholeNumber(1))
    .action(action(listNotes));
  return withCommonOptions(command, {
    space: EVERY_SPACE,
    user: "what this user sees (default: every user's notes)",
    examples: ['somni notes', 'somni notes --kind pitfall --space shop', 'somni notes staging database'],
  });
}

function listNotes(words: string[], options: ListOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api, local }) => {
    const { user, kind, status, tag, limit } = options;
    const q = words.join(' ').trim() || undefined;
    if (q) await unlessInterrupted(local?.ready());
    const lists: ShownNote[][] = [];
    for (const space of await everySpace(api, options.space)) {
      // A list's limit applies once it is in order; a search comes in order.
      const found = await api.list<ShownNote>(
        '/v1/notes',
        { space, user, kind, status, tag, q },
        q ? limit : undefined,
      );
      lists.push(q ? found : inListOrder(found).slice(0, limit));
    }
    if (options.json) printJson({ items: lists.flat() });
    else print(paragraphs(lists.map((notes) => spaceLines(notes, q !== undefined))));
    if (lists.every((notes) => notes.length === 0))
      await explainNoNotes(api, Boolean(q || kind || status || tag), options);
  });
}

function spaceLines(notes: readonly ShownNote[], ranked: boolean): Line[] {
  if (!notes[0]) return [];
  const heading = styled('bold', `Space ${notes[0].space}: ${counted(notes.length, 'note')}`);
  return paragraphs([[heading], ranked ? notes.flatMap(noteLines) : groupedNoteLines(notes)]);
}

async function explainNoNotes(api: ApiClient, filtered: boolean, options: ListOptions): Promise<void> {
  const spaces = (await listSpaces(api)).filter(({ space }) => space === (options.space ?? space));
  const waiting = spaces.reduce((sum, { pending }) => sum + pending, 0);
  const advice = ` A dream has ${counted(waiting, 'session')} to read: run \`${commandLine(['dream'], options)}\`.`;
  say(`No notes${filtered ? ' match' : ''}.${waiting > 0 ? advice : ''}`);
  await hintAtSpaces(api, options.space);
}

function showNote(id: string, options: CommonOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const note = await api.get<ShownNote>(pathOf('notes', id), { user: options.user });
    const versions = await api.list<ShownNote>(`${pathOf('notes', id)}/versions`, { user: options.user });
    if (options.json) printJson({ ...note, versions });
    else print(noteInFull(note, versions));
  });
}
