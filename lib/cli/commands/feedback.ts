import type { Command } from 'commander';
import type { FeedbackReceipt } from '../../memory/notes/feedback.js';
import { recordWords } from '../../wording/notes.js';
import { counted, details } from '../../wording/phrases.js';
import { withSomni } from '../connect.js';
import { UsageError } from '../errors.js';
import { action, type CommonOptions, notEmpty, repeated, SPACE_NOT_NEEDED, withCommonOptions } from '../options.js';
import { unlessInterrupted } from '../process.js';
import { type Line, print, printJson, styled } from '../terminal.js';

interface FeedbackOptions extends CommonOptions {
  readonly injection?: string;
  readonly check?: string;
  readonly note?: string[];
  readonly helpful?: boolean;
  readonly harmful?: boolean;
  readonly text?: string;
}

export function addFeedback(program: Command): void {
  const command = program
    .command('feedback')
    .description('say whether an injection, a check or a note helped')
    .option('--injection <id>', 'the id that `somni inject --json` printed', notEmpty)
    .option('--check <id>', 'the id that `somni check --json` printed', notEmpty)
    .option(
      '--note <id>',
      'a note; with --injection or --check, only this one of its notes, and may be repeated',
      repeated,
    )
    .option('--helpful', 'it helped')
    .option('--harmful', 'it misled')
    .option('--text <text>', "why, for the note's history")
    .action(action(giveFeedback));
  withCommonOptions(command, {
    space: SPACE_NOT_NEEDED,
    user: 'the user who says so',
    examples: [
      'somni feedback --injection ID --helpful',
      'somni feedback --injection ID --note NOTE_ID --harmful --text "We moved to Oslo."',
    ],
  });
}

async function giveFeedback(options: FeedbackOptions): Promise<void> {
  const { space, user, helpful = false, harmful = false, text } = options;
  if (helpful === harmful) throw new UsageError('Give either --helpful or --harmful.');
  const body = { space, user, helpful, text, ...subjectOf(options) };
  await withSomni(options, 'use', async ({ api, local }) => {
    const receipt = await api.post<FeedbackReceipt>('/v1/feedback', body);
    if (options.json) printJson(receipt);
    else print(receiptLines(receipt));
    await unlessInterrupted(local?.finishIndexing());
  });
}

function subjectOf({ injection, check, note: notes }: FeedbackOptions): object {
  if (injection && check) throw new UsageError('Give --injection or --check, not both.');
  if (injection || check) return { injection, check, notes };
  if (notes?.length === 1) return { note: notes[0] };
  throw new UsageError('Say what it is about: --injection ID, --check ID, or one --note ID.');
}

function receiptLines({ moved, unmoved }: FeedbackReceipt): Line[] {
  if (moved.length + unmoved.length === 0) return ['It held no notes, so none moved.'];
  return [
    moved.length > 0 ? `Moved ${counted(moved.length, 'note')}.` : 'No note moved.',
    ...moved.map(({ note, was, status, confidence, record }) => {
      const standing = was === status ? status : `${was} → ${status}`;
      return `  ${note} ${details(standing, `confidence ${confidence.toFixed(2)}`, recordWords(record))}`;
    }),
    ...unmoved.map(({ note, reason }) => styled('dim', `  ${note} did not move. ${reason}`)),
  ];
}
