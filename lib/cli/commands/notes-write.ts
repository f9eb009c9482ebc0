import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { ShownNote } from '../../memory/notes/shown-note.js';
import { backtestSentence, KINDS } from '../../wording/notes.js';
import { type Connection, withSomni } from '../connect.js';
import {
  action,
  type CommonOptions,
  choiceOption,
  notEmpty,
  ONE_SPACE,
  SPACE_NOT_NEEDED,
  withCommonOptions,
} from '../options.js';
import { unlessInterrupted } from '../process.js';
import { oneSpace } from '../spaces.js';
import { textOf } from '../standard-input.js';
import { print, printJson, say } from '../terminal.js';
import { noteLines } from '../views/note.js';
import { commandLine } from '../views/words.js';
import { type ContentOptions, contentOf, withContentOptions } from './note-content.js';

/** With `auto`, the note's words decide. */
const RISKS = ['high', 'low', 'auto'];
const IN_USE: readonly ShownNote['status'][] = ['hypothesis', 'verified'];

interface WriteOptions extends CommonOptions, ContentOptions {
  readonly kind?: string;
  readonly reason?: string;
  readonly dryRun?: boolean;
  readonly risk?: string;
  readonly to?: string;
  readonly into?: string;
}

export function addNoteWriting(notes: Command): void {
  const add = withContentOptions(notes.command('add'))
    .description('write a note, or a rule with a trigger')
    .argument('<text>', 'the note, or - for standard input')
    .addOption(choiceOption('--kind <kind>', 'pitfall with a trigger, and otherwise fact, unless given', KINDS))
    .option('--dry-run', "print the note and its trigger's backtest, and store nothing")
    .action(action(addNote));
  withCommonOptions(add, {
    space: ONE_SPACE,
    user: 'make it a note for this user alone',
    examples: [
      'somni notes add "The fiscal year starts in February."',
      `somni notes add "Never force-push." --fix "Open a pull request." --dry-run \\
    --trigger '{"tool": "shell", "when": [{"has": ["git push", "--force"]}]}'`,
    ],
  });
  const edit = withContentOptions(notes.command('edit'))
    .description('change a note, which also verifies it')
    .argument('<id>', "the note's id", notEmpty)
    .argument('[text]', 'its new text, or - for standard input')
    .addOption(choiceOption('--risk <risk>', 'whether it asks for confirmation; alone, it verifies nothing', RISKS))
    .option('--reason <text>', 'why, for its history')
    .action(action(editNote));
  withCommonOptions(edit, {
    space: SPACE_NOT_NEEDED,
    examples: [
      'somni notes edit NOTE_ID "The fiscal year starts in March."',
      'somni notes edit NOTE_ID --action block',
    ],
  });
  const revoke = notes
    .command('revoke')
    .description('take a note out of use, and keep its history')
    .argument('<id>', "the note's id", notEmpty)
    .option('--reason <text>', 'why, for its history')
    .action(action(revokeNote));
  withCommonOptions(revoke, {
    space: SPACE_NOT_NEEDED,
    examples: ['somni notes revoke NOTE_ID --reason "It is wrong."'],
  });
  addPinning(notes, 'pin', 'keep a note: it is never forgotten, and no dream takes it out of use');
  addPinning(notes, 'unpin', 'let dreams and forgetting treat a note like any other again');
  addWidening(notes);
}

function addPinning(notes: Command, verb: 'pin' | 'unpin', description: string): void {
  const pinned = verb === 'pin';
  const command = notes
    .command(verb)
    .description(description)
    .argument('<id>', "the note's id", notEmpty)
    .option('--reason <text>', 'why, for its history')
    .action(
      action((id: string, options: WriteOptions) => patch(id, { pinned }, options, pinned ? 'Pinned' : 'Unpinned')),
    );
  withCommonOptions(command, { space: SPACE_NOT_NEEDED, examples: [`somni notes ${verb} NOTE_ID`] });
}

function addWidening(notes: Command): void {
  const widen = notes
    .command('widen')
    .description('give a note to the whole space or tenant, as a new note')
    .argument('<id>', "the note's id", notEmpty)
    .argument('[text]', 'other words for the wider note, or - for standard input')
    .addOption(choiceOption('--to <audience>', 'who gets it (default: space)', ['space', 'tenant']))
    .option('--into <space>', 'for a preference: another space of the same user', notEmpty)
    .option('--reason <text>', 'why, for the audit')
    .action(action(widenNote));
  withCommonOptions(widen, {
    space: SPACE_NOT_NEEDED,
    examples: [
      'somni notes widen NOTE_ID',
      'somni notes widen NOTE_ID --to tenant',
      'somni notes widen NOTE_ID --into blog',
    ],
  });
}

async function addNote(text: string, options: WriteOptions): Promise<void> {
  const { user, kind, dryRun } = options;
  const content = { ...contentOf(options), text: await textOf(text), user, kind, dryRun };
  await withSomni(options, dryRun ? 'dry-run' : 'create', async (connection) => {
    const space = await oneSpace(connection.api, options.space);
    const note = await connection.api.post<ShownNote>('/v1/notes', { ...content, space });
    await announce(connection, dryRun ? 'Dry run: nothing was stored' : 'Added', note, options);
    if (note.status === 'quarantined' && !dryRun) say(`${note.reason} It waits for a reviewer.`);
  });
}

async function editNote(id: string, text: string | undefined, options: WriteOptions): Promise<void> {
  const risk = options.risk === 'auto' ? null : options.risk;
  await patch(id, { ...contentOf(options), text: text && (await textOf(text)), risk }, options);
}

function patch(id: string, change: object, options: WriteOptions, deed?: string): Promise<void> {
  return withSomni(options, 'use', async (connection) => {
    const path = pathOf('notes', id);
    const { version, status } = await connection.api.get<ShownNote>(path);
    const note = await connection.api.patch<ShownNote>(path, { ...change, reason: options.reason, version });
    await announce(connection, deed ?? `Saved as version ${note.version}`, note, options);
    if (IN_USE.includes(status)) return;
    if (!IN_USE.includes(note.status)) return say(`It stays ${status}, and out of use.`);
    const undo = commandLine(['rollback', id, '--to', `${version}`], options);
    say(`It was ${status}, and this edit has put it back in use. To undo that: ${undo}`);
  });
}

async function widenNote(id: string, text: string | undefined, options: WriteOptions): Promise<void> {
  const { to, into, reason } = options;
  const request = { to, into, reason, text: text && (await textOf(text)) };
  await withSomni(options, 'use', async (connection) => {
    const note = await connection.api.post<ShownNote>(`${pathOf('notes', id)}/widen`, request);
    await announce(connection, `Widened to a new note of the ${note.visibility}`, note, options);
  });
}

function revokeNote(id: string, options: WriteOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const note = await api.delete<ShownNote>(pathOf('notes', id), { reason: options.reason });
    await announce({ api }, 'Revoked', note, options);
  });
}

async function announce({ local }: Connection, deed: string, note: ShownNote, options: WriteOptions): Promise<void> {
  const backtest = note.backtest ? [`Backtest: ${backtestSentence(note.backtest)}`] : [];
  if (options.json) printJson(note);
  else print([`${deed} in space ${note.space}.`, ...noteLines(note), ...backtest]);
  if (!options.dryRun) await unlessInterrupted(local?.finishIndexing());
}
