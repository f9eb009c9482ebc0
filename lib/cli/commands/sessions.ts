import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import { SESSION_STATES } from '../../memory/capture/session.js';
import type { Session, SessionSummary } from '../../memory/capture/session-view.js';
import { counted } from '../../wording/phrases.js';
import { type ApiClient, Refusal } from '../api-client.js';
import { withSomni } from '../connect.js';
import { CommandError, UsageError } from '../errors.js';
import {
  action,
  type CommonOptions,
  choiceOption,
  EVERY_SPACE,
  notEmpty,
  wholeNumber,
  withCommonOptions,
} from '../options.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { type Line, print, printJson, say, styled } from '../terminal.js';
import { paragraphs } from '../views/layout.js';
import { sessionInFull, sessionTable } from '../views/session.js';
import { shellWord, someOf } from '../views/words.js';

interface ListOptions extends CommonOptions {
  readonly state?: string;
  readonly limit?: number;
}

interface ShowOptions extends CommonOptions {
  readonly reason?: string;
}

export function addSessions(program: Command): void {
  const sessions = asList(program.command('sessions').description('list sessions with their states, or read one'));
  asList(sessions.command('list').description('list sessions by arrival, newest first; the same as `somni sessions`'));
  const show = sessions
    .command('show')
    .description("print a session's sanitized events")
    .argument('<id>', "the session's id", notEmpty)
    .option('--reason <text>', 'why you read it, for the audit', notEmpty)
    .action(action(showSession));
  withCommonOptions(show, {
    space: 'its space, if several have a session with this id',
    user: 'its user, if several have a session with this id',
    examples: ['somni sessions show s1', 'somni sessions show s1 --space shop --user u7'],
  });
}

function asList(command: Command): Command {
  command
    .addOption(choiceOption('--state <state>', 'only sessions in this state', SESSION_STATES))
    .option('--limit <n>', 'at most this many in each space (default: all)', wholeNumber(1))
    .action(action(listSessions));
  return withCommonOptions(command, {
    space: EVERY_SPACE,
    user: "only this user's sessions",
    examples: ['somni sessions', 'somni sessions --state quarantined', 'somni sessions show s1'],
  });
}

function listSessions(options: ListOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const { user, state, limit } = options;
    const lists: SessionSummary[][] = [];
    for (const space of await everySpace(api, options.space)) {
      lists.push(await api.list<SessionSummary>('/v1/sessions', { space, user, state }, limit));
    }
    if (options.json) printJson({ items: lists.flat() });
    else print(paragraphs(lists.map(spaceLines)));
    if (lists.some((sessions) => sessions.length > 0)) return;
    say(user || state ? 'No sessions match.' : 'No sessions.');
    await hintAtSpaces(api, options.space);
  });
}

function spaceLines(sessions: readonly SessionSummary[]): Line[] {
  if (!sessions[0]) return [];
  return [
    styled('bold', `Space ${sessions[0].space}: ${counted(sessions.length, 'session')}`),
    ...sessionTable(sessions),
  ];
}

function showSession(id: string, options: ShowOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const found: Session[] = [];
    for (const space of await everySpace(api, options.space)) found.push(...(await find(api, id, space, options)));
    const [session, ...others] = found;
    if (!session) throw new CommandError('There is no such session. `somni sessions` lists them.');
    if (others.length > 0)
      throw new UsageError(`Several sessions have that id. Add one of: ${someOf(found.map(flagsOf))}`);
    if (options.json) printJson(session);
    else print(sessionInFull(session));
  });
}

/** With no user named, a session without one is meant; failing that, any user's. */
async function find(api: ApiClient, id: string, space: string, { user, reason }: ShowOptions): Promise<Session[]> {
  const read = (owner?: string): Promise<Session> => api.get(pathOf('sessions', id), { space, user: owner, reason });
  try {
    return [await read(user)];
  } catch (error) {
    if (!(error instanceof Refusal && error.problem.code === 'not_found')) throw error;
  }
  const candidates = user === undefined ? await api.list<SessionSummary>('/v1/sessions', { space }) : [];
  return Promise.all(candidates.filter(({ session }) => session === id).map((namesake) => read(namesake.user)));
}

function flagsOf({ space, user }: Session): string {
  return `--space ${shellWord(space)}${user === undefined ? '' : ` --user ${shellWord(user)}`}`;
}
