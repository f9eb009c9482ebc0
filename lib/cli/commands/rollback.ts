import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { DreamReport } from '../../memory/govern/undo/dream-report.js';
import type { ShownOutcome } from '../../memory/govern/undo/rollback-report.js';
import type { ShownNote } from '../../memory/notes/shown-note.js';
import { counted } from '../../wording/phrases.js';
import type { ApiClient } from '../api-client.js';
import { awaitJob } from '../await-job.js';
import { withSomni } from '../connect.js';
import { CommandError, UsageError } from '../errors.js';
import { EXIT } from '../exit-codes.js';
import { action, type CommonOptions, notEmpty, SPACE_NOT_NEEDED, wholeNumber, withCommonOptions } from '../options.js';
import { print, printJson, say } from '../terminal.js';
import { noteLines } from '../views/note.js';
import { rollbackLines } from '../views/rollback.js';
import { commandLine } from '../views/words.js';

/** Beyond every conflict. */
const NOTES_SHOWN = 20;

interface RollbackOptions extends CommonOptions {
  readonly to?: number;
  readonly dryRun?: boolean;
  readonly reason?: string;
}

export function addRollback(program: Command): void {
  const command = program
    .command('rollback')
    .description("undo a dream's changes, or restore an earlier version of a note")
    .argument('<id>', "a dream's id (d_…) or a note's (n_…)", notEmpty)
    .option('--to <version>', "the note's version to restore (default: the one before)", wholeNumber(1))
    .option('--dry-run', 'print what it would do, and change nothing')
    .option('--reason <text>', 'why, for the history and the audit', notEmpty)
    .action(action(rollback));
  withCommonOptions(command, {
    space: SPACE_NOT_NEEDED,
    details: `A later edit is never undone: its note is listed as a conflict, and the exit code is ${EXIT.skipped}.`,
    examples: ['somni rollback DREAM_ID --dry-run', 'somni rollback NOTE_ID --to 2 --reason "The edit was wrong"'],
  });
}

async function rollback(id: string, options: RollbackOptions): Promise<void> {
  const isNote = id.startsWith('n_');
  if (!isNote && !id.startsWith('d_')) {
    throw new UsageError("Give a dream's id (d_…) or a note's (n_…). `somni dream list` and `somni notes` show them.");
  }
  if (!isNote && options.to !== undefined) throw new UsageError('--to is for a note. A dream is rolled back whole.');
  await withSomni(options, 'use', ({ api }) => (isNote ? rollBackNote : rollBackDream)(api, id, options));
}

async function rollBackDream(api: ApiClient, id: string, options: RollbackOptions): Promise<void> {
  const { dryRun = false, reason } = options;
  const { rollback: asked } = await api.post<DreamReport>(`${pathOf('dreams', id)}/rollback`, { dryRun, reason });
  if (!asked) throw new CommandError('The server did not name the job. `somni dream show` tells how it ends.');
  const job = await awaitJob(api, asked);
  const outcomes = await api.list<ShownOutcome>(`${pathOf('rollbacks', job.id)}/notes`);
  const conflicts = outcomes.filter(({ outcome }) => outcome === 'conflict');
  if (conflicts.length > 0) process.exitCode = EXIT.skipped;
  if (options.json) return printJson({ ...job, dream: id, dryRun, conflicts, notes: outcomes });

  const shown = outcomes.slice(0, conflicts.length + NOTES_SHOWN);
  print(rollbackLines(id, job, shown));
  if (shown.length < outcomes.length)
    say(`… and ${counted(outcomes.length - shown.length, 'more note')}. \`somni dream show\` lists the dream's.`);
  if (conflicts[0])
    say(
      `To settle a conflict, edit, revoke or roll back its note. See: ${commandLine(['why', conflicts[0].note], options)}`,
    );
}

async function rollBackNote(api: ApiClient, id: string, options: RollbackOptions): Promise<void> {
  const path = pathOf('notes', id);
  const present = await api.get<ShownNote>(path);
  const { version } = present;
  const { to = version - 1, reason, dryRun } = options;
  if (to === 0)
    throw new CommandError(
      `It has no earlier version. To take it out of use: ${commandLine(['notes', 'revoke', id], options)}`,
    );
  const note = dryRun
    ? await versionOf(api, path, to)
    : await api.post<ShownNote>(`${path}/rollback`, { version, to, reason });
  if (options.json) return printJson(note);

  print(noteLines(note));
  if (present.pinned || present.risk)
    say('A rollback keeps the present pin and risk. `somni notes unpin` and `somni notes edit --risk` change them.');
  if (dryRun) return say(`That is version ${to}. Nothing has changed.`);
  if (note.version === version) return say(`It already reads as version ${to} did. Nothing has changed.`);
  say(
    `Version ${note.version} restores version ${to}. To undo that: ${commandLine(['rollback', id, '--to', `${version}`], options)}`,
  );
  if (present.supersededBy && !note.supersededBy)
    say(`${present.supersededBy}, which had replaced it, stays as it is.`);
}

async function versionOf(api: ApiClient, path: string, wanted: number): Promise<ShownNote> {
  const note = (await api.list<ShownNote>(`${path}/versions`)).find(({ version }) => version === wanted);
  if (!note) throw new CommandError(`The note has no version ${wanted}, or no longer keeps it.`);
  return note;
}
