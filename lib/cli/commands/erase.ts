import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { Erasure } from '../../memory/govern/erase/erasure.js';
import { counted } from '../../wording/phrases.js';
import type { ApiClient } from '../api-client.js';
import { awaitJob } from '../await-job.js';
import { jobFiles } from '../claude-code/jobs.js';
import { targetOf } from '../claude-code/target.js';
import { withSomni } from '../connect.js';
import { CommandError, UsageError } from '../errors.js';
import { action, type CommonOptions, notEmpty, withCommonOptions } from '../options.js';
import { interruption } from '../process.js';
import { oneSpace } from '../spaces.js';
import { familyOf } from '../subagent-sessions.js';
import { type Line, print, printJson, say } from '../terminal.js';
import { fieldLines, paragraphs } from '../views/layout.js';
import { commandLine, minuteOf, someOf } from '../views/words.js';

interface EraseOptions extends CommonOptions {
  readonly session?: string;
  readonly replay?: boolean;
  readonly receipt?: string;
  readonly reason?: string;
  readonly yes?: boolean;
}

export function addErase(program: Command): void {
  const command = program
    .command('erase')
    .description('erase a session, a user or a space, for good')
    .option('--session <id>', "only this session and its Claude Code subagents', of --user or of no user", notEmpty)
    .option('--reason <text>', 'why, for the audit, which keeps it: give a ticket and no name', notEmpty)
    .option('--yes', 'do not ask first')
    .option('--replay', 'after a restore from a backup, erase again what it brought back')
    .option('--receipt <id>', "print an earlier erasure's receipt", notEmpty)
    .action(action(erase));
  withCommonOptions(command, {
    space: 'alone: the whole space',
    user: 'alone: this user in every space',
    examples: [
      'somni erase --user u7',
      'somni erase --space shop --user u7 --session s1',
      'somni erase --space shop --yes',
    ],
  });
}

async function erase(options: EraseOptions): Promise<void> {
  const { space, user, session, replay, receipt } = options;
  const namesTarget = [space, user, session].some((name) => name !== undefined);
  if ([namesTarget, replay, receipt].filter(Boolean).length !== 1) {
    throw new UsageError('Say what to erase, with --user, --space or --session; or give --replay or --receipt alone.');
  }
  await withSomni(options, 'use', async ({ api }) => {
    const ids = receipt
      ? [receipt]
      : await (session === undefined ? eraseAll(api, options) : eraseSession(api, session, options));
    const erasures = await Promise.all(ids.map((id) => api.get<Erasure>(pathOf('erasures', id))));
    const [first, ...subagents] = erasures;
    if (options.json) printJson({ ...first, ...(subagents.length > 0 && { subagents }) });
    else print(paragraphs(erasures.map(receiptLines)));
    if (!namesTarget) return;
    if (!erasures.some(({ counts }) => Object.values(counts).some(Boolean)))
      say('Nothing matched. Ids are compared exactly, so check the spelling.');
    sayIfCapturesWait(options);
  });
}

/** A user or a space, or what a restore brought back. */
async function eraseAll(api: ApiClient, { space, user, replay, reason, yes }: EraseOptions): Promise<string[]> {
  if (!replay && !yes) await confirm(subjectOf({ space, user }));
  const erasure = await api.post<Erasure>('/v1/erasures', replay ? { replay } : { space, user, reason });
  return [(await awaitJob(api, erasure)).id];
}

async function eraseSession(api: ApiClient, session: string, options: EraseOptions): Promise<string[]> {
  const { user, reason } = options;
  const space = await oneSpace(api, options.space);
  const { exists, subagents, namedAfter } = await familyOf(api, space, user, session);
  const theirs = subagents.length > 0 ? `, with ${counted(subagents.length, 'subagent session')}` : '';
  if (!options.yes) await confirm(subjectOf({ space, user, session }) + theirs);
  if (subagents.length > 0) say(`Its subagents' sessions go too: ${someOf(subagents)}.`);
  if (namedAfter.length > 0) say("Sessions that are named after it stay. If they are its subagents', run:");
  const owner = ['--space', space, ...(user === undefined ? [] : ['--user', user])];
  for (const id of namedAfter) say(`  ${commandLine(['erase', ...owner, '--session', id], options)}`);
  const ids: string[] = [];
  // An earlier erasure may have left only the subagents.
  for (const id of exists || subagents.length === 0 ? [session, ...subagents] : subagents) {
    const erasure = await api.post<Erasure>('/v1/erasures', { space, user, session: id, reason });
    ids.push((await awaitJob(api, erasure)).id);
  }
  return ids;
}

/** The memory cannot tell a late capture from a new log. */
function sayIfCapturesWait({ data }: EraseOptions): void {
  if (jobFiles(targetOf({ data }), 'captures').length === 0) return;
  say("Claude Code's hooks have yet to send some sessions from this machine, and this erasure does not cover those.");
  say('Erase again when `somni connect claude-code --status` shows that nothing waits.');
}

function subjectOf({ space, user, session }: EraseOptions): string {
  if (session !== undefined)
    return `session "${session}"${user === undefined ? '' : ` of user "${user}"`} in "${space}"`;
  if (user === undefined) return `the whole space "${space}", with its policy`;
  return `user "${user}" in ${space === undefined ? 'every space' : `"${space}"`}`;
}

async function confirm(subject: string): Promise<void> {
  if (!process.stdin.isTTY) throw new UsageError(`This erases ${subject}, and cannot be undone. Add --yes to do it.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    const answer = await terminal.question(`Erase ${subject}? This cannot be undone. [y/N] `, { signal: interruption });
    if (!/^y(es)?$/i.test(answer.trim())) throw new CommandError('Nothing was erased.');
  } finally {
    terminal.close();
  }
}

function receiptLines({ id, kind, space, state, summary, author, receipt }: Erasure): Line[] {
  const lapse = receipt?.backupsLapseAt;
  return [
    summary,
    ...fieldLines({
      erasure: `${id}, ${state}`,
      of: kind === 'replay' ? undefined : `a ${kind}, in ${space === undefined ? 'every space' : `"${space}"`}`,
      'asked by': author,
      erased: receipt && `${minuteOf(receipt.erasedAt)} UTC`,
      backups:
        receipt &&
        (lapse
          ? `the last one lapses ${minuteOf(lapse)} UTC`
          : 'Somni keeps none here; mind your own, and your exports'),
    }),
  ];
}
