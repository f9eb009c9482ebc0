import type { Command } from 'commander';
import type { ShownNote } from '../../memory/notes/shown-note.js';
import { pathOf } from '../api-client.js';
import { type Connection, withSomni } from '../connect.js';
import { UsageError } from '../errors.js';
import {
  action,
  type CommonOptions,
  choiceOption,
  notEmpty,
  ONE_SPACE,
  parseJson,
  repeated,
  withCommonOptions,
} from '../options.js';
import { unlessInterrupted } from '../process.js';
import { oneSpace } from '../spaces.js';
import { textOf } from '../standard-input.js';
import { print, printJson } from '../terminal.js';
import { backtestSentence, KINDS, noteLines } from '../views/note.js';

const SPACE_NOT_NEEDED = 'not needed: an id is enough';

interface WriteOptions extends CommonOptions {
  readonly kind?: string;
  readonly tag?: string[];
  readonly entity?: string[];
  readonly relation?: string[];
  readonly trigger?: string;
  readonly fix?: string;
  readonly action?: string;
  readonly reason?: string;
  readonly dryRun?: boolean;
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
}

function withContentOptions(command: Command): Command {
  return command
    .option('--tag <tag>', 'a tag; may be repeated', repeated)
    .option('--entity <name>', 'a thing that it is about; may be repeated', repeated)
    .option('--relation <triple>', "'SUBJECT|PREDICATE|OBJECT'; may be repeated", repeated)
    .option('--trigger <json>', 'the calls that it warns of')
    .option('--fix <text>', 'what to do instead')
    .addOption(choiceOption('--action <action>', 'what its warning asks of the agent', ['advise', 'block']));
}

function contentOf({ tag, entity, relation, trigger, fix, action }: WriteOptions): object {
  return {
    tags: tag,
    entities: entity,
    relations: relation?.map(relationOf),
    trigger: trigger === undefined ? undefined : parseJson(trigger, '--trigger'),
    fix,
    action,
  };
}

function relationOf(triple: string): object {
  const [subject, predicate, object, ...more] = triple.split('|');
  if (subject && predicate && object && more.length === 0) return { subject, predicate, object };
  throw new UsageError("--relation needs three parts: 'SUBJECT|PREDICATE|OBJECT'.");
}

async function addNote(text: string, options: WriteOptions): Promise<void> {
  const { user, kind, dryRun } = options;
  const content = { ...contentOf(options), text: await textOf(text), user, kind, dryRun };
  await withSomni(options, dryRun ? 'dry-run' : 'create', async (connection) => {
    const space = await oneSpace(connection.api, options.space);
    const note = await connection.api.post<ShownNote>('/v1/notes', { ...content, space });
    await announce(connection, dryRun ? 'Dry run: nothing was stored' : 'Added', note, options);
  });
}

async function editNote(id: string, text: string | undefined, options: WriteOptions): Promise<void> {
  const edit = { ...contentOf(options), text: text && (await textOf(text)), reason: options.reason };
  await withSomni(options, 'use', async (connection) => {
    const path = pathOf('notes', id);
    const { version } = await connection.api.get<ShownNote>(path);
    const note = await connection.api.request<ShownNote>('PATCH', path, {}, JSON.stringify({ ...edit, version }));
    await announce(connection, `Saved as version ${note.version}`, note, options);
  });
}

function revokeNote(id: string, options: WriteOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const note = await api.request<ShownNote>('DELETE', pathOf('notes', id), { reason: options.reason });
    await announce({ api }, 'Revoked', note, options);
  });
}

async function announce({ local }: Connection, deed: string, note: ShownNote, options: WriteOptions): Promise<void> {
  const backtest = note.backtest ? [`Backtest: ${backtestSentence(note.backtest)}`] : [];
  if (options.json) printJson(note);
  else print([`${deed} in space ${note.space}.`, ...noteLines(note), ...backtest]);
  if (!options.dryRun) await unlessInterrupted(local?.finishIndexing());
}
