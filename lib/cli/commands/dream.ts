import type { Command } from 'commander';
import type { Dream } from '../../memory/dream/dream.js';
import type { DreamReport } from '../../memory/govern/undo/dream-report.js';
import { DEFAULT_SPACE } from '../../memory/scope.js';
import { inDiffOrder } from '../../wording/dreams.js';
import { counted } from '../../wording/phrases.js';
import { awaitArrivals, DEFAULT_WAIT_SECONDS } from '../await-arrivals.js';
import { awaitDream } from '../await-dream.js';
import { type Connection, withSomni } from '../connect.js';
import { CommandError } from '../errors.js';
import { EXIT } from '../exit-codes.js';
import { action, type CommonOptions, positiveNumber, wholeNumber, withCommonOptions } from '../options.js';
import { interruption, unlessInterrupted } from '../process.js';
import { reportsOfResumed, unfinishedDreams } from '../resumed-dreams.js';
import { hintAtSpaces, listSpaces } from '../spaces.js';
import { type Line, print, printJson, say, styled } from '../terminal.js';
import { changeLines, nextSteps, reportLines } from '../views/dream.js';
import { paragraphs } from '../views/layout.js';
import { commandLine, someOf } from '../views/words.js';
import { addDreamHistory } from './dream-history.js';

const CHANGES_SHOWN = 20;

interface DreamOptions extends CommonOptions {
  readonly maxSessions?: number;
  readonly maxSeconds?: number;
  readonly maxTokens?: number;
  readonly replay?: boolean;
  readonly dryRun?: boolean;
  readonly wait?: number;
}

export function addDream(program: Command): void {
  const command = program
    .command('dream')
    .description('turn waiting sessions into notes, and print what changed')
    .option('--dry-run', 'print what would change, and change nothing; a model is still paid for')
    .option('--max-sessions <n>', 'read at most this many sessions in each space', wholeNumber(1))
    .option('--max-seconds <n>', 'begin no new step after this long in each space', positiveNumber)
    .option('--max-tokens <n>', 'let the model use at most this many tokens in each space', wholeNumber(0))
    .option('--replay', 'also give the model the sessions that were dreamed without it')
    .option(
      '--wait <seconds>',
      `wait this long for logs on their way to a server (default: ${DEFAULT_WAIT_SECONDS})`,
      wholeNumber(0),
    )
    .action(action(dream));
  withCommonOptions(command, {
    space: 'the space (default: each one with waiting sessions)',
    details: 'The diff marks a note + when added, ~ when changed, - when out of use.\n--json prints one report a line.',
    examples: [
      'somni dream',
      'somni dream --dry-run',
      'somni dream --space shop --max-sessions 100',
      'somni dream --replay',
      'somni dream list',
    ],
  });
  addDreamHistory(command);
}

function dream(options: DreamOptions): Promise<void> {
  return withSomni(options, 'use', async (connection) => {
    const { api, local } = connection;
    await unlessInterrupted(local?.ready());
    const plan = await planDreams(connection, options);
    if (!local) await awaitArrivals(api, [...plan.keys()], options.wait ?? DEFAULT_WAIT_SECONDS);
    let shown = 0;
    for (const [space, unfinished] of plan) {
      const latest = await dreamIn(connection, space, options);
      const telling = [...(await reportsOfResumed(api, unfinished)), latest].filter((report) => !foundNothing(report));
      const reports = telling.length > 0 ? telling : [latest];
      for (const report of reports) show(report, options, shown++ === 0);
      if (reports.every(({ sessions }) => sessions.read === 0)) await hintAtSpaces(api, options.space);
    }
  });
}

/** The spaces to dream in, each with its unfinished dreams. Those are noted first, as any dream may set them going. */
async function planDreams(
  { api, local }: Connection,
  { space: asked, replay }: DreamOptions,
): Promise<Map<string, Dream[]>> {
  const spaces = asked === undefined ? await listSpaces(api) : [];
  if (spaces.length <= 1) {
    const space = asked ?? spaces[0]?.space ?? DEFAULT_SPACE;
    return new Map([[space, await unfinishedDreams(api, space)]]);
  }
  const plan = new Map<string, Dream[]>();
  // A server finishes by itself a dream that was cut short after its last session.
  for (const { space, pending } of spaces.filter(({ pending }) => local || replay || pending > 0)) {
    const unfinished = await unfinishedDreams(api, space);
    if (replay || pending > 0 || unfinished.length > 0) plan.set(space, unfinished);
  }
  if (plan.size === 0) say(`No session is waiting in any space: ${someOf(spaces.map(({ space }) => space))}.`);
  return plan;
}

function foundNothing({ state, sessions, changes }: DreamReport): boolean {
  return state === 'done' && changes.length === 0 && Object.values(sessions).every((count) => count === 0);
}

function show(report: DreamReport, options: DreamOptions, isFirst: boolean): void {
  if (options.json) printJson(report);
  else print([...(isFirst ? [] : ['']), ...reportWithDiff(report, options)]);
  if (report.state === 'failed') process.exitCode = EXIT.failed;
  else if (report.sessions.failed > 0) process.exitCode ??= EXIT.skipped;
}

async function dreamIn({ api, local }: Connection, space: string, options: DreamOptions): Promise<DreamReport> {
  const budget = { sessions: options.maxSessions, seconds: options.maxSeconds, tokens: options.maxTokens };
  const { replay, dryRun } = options;
  const { id } = await api.post<Dream>('/v1/dreams', { space, budget, replay, dryRun });
  return awaitDream(api, id).catch((error: unknown) => {
    if (!interruption.aborted) throw error;
    if (dryRun) throw new CommandError('Stopped. A preview changes no note.');
    const rest = local ? `\`${commandLine(['dream'], options)}\` does the rest` : 'The dream goes on in the server';
    throw new CommandError(`Stopped. ${rest}, and \`${commandLine(['dream', 'show', id], options)}\` has the diff.`);
  });
}

function reportWithDiff(report: DreamReport, options: DreamOptions): Line[] {
  const diff = inDiffOrder(report.changes)
    .slice(0, CHANGES_SHOWN)
    .flatMap((change) => changeLines(change));
  const more = report.changes.length - CHANGES_SHOWN;
  const showAll = commandLine(['dream', 'show', report.id], options);
  if (more > 0) diff.push(styled('dim', `… and ${counted(more, 'more change')}. See them all: ${showAll}`));
  return paragraphs([reportLines(report), diff, nextSteps(report, options)]);
}
