import type { Command } from 'commander';
import type { Caller } from '../../api/routes/keys.js';
import { compareText, unique } from '../../memory/collections.js';
import type { AuditItem } from '../../memory/govern/audit/read-audit.js';
import { DEFAULT_SPACE } from '../../memory/scope.js';
import { details } from '../../wording/phrases.js';
import type { ApiClient, Query } from '../api-client.js';
import { withSomni } from '../connect.js';
import { timeOption } from '../durations.js';
import { action, type CommonOptions, notEmpty, wholeNumber, withCommonOptions } from '../options.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { hanging, type Line, print, printJson, say, styled } from '../terminal.js';

const DEFAULT_LIMIT = 50;

type Filter = Partial<Record<'action' | 'author' | 'note' | 'target' | 'session' | 'since' | 'until', string>>;

interface AuditOptions extends CommonOptions, Filter {
  readonly limit: number;
  readonly all?: boolean;
}

export function addAudit(program: Command): void {
  const audit = program
    .command('audit')
    .description('list who changed or read what, when and why')
    .option('--action <name>', 'only this action, such as key.rotate, or kind, such as key', notEmpty)
    .option('--author <who>', "only this key's id or token's subject; or key, oidc or dream", notEmpty)
    .option('--note <id>', 'only about this note', notEmpty)
    .option('--target <id>', 'only about this key, review, dream or job', notEmpty)
    .option('--session <id>', 'only about this session', notEmpty)
    .option('--since <when>', 'from this date or time on, or this long ago, such as 7d', timeOption('ago'))
    .option('--until <when>', 'before this date or time', timeOption('ago'))
    .option('--limit <n>', 'only the newest so many', wholeNumber(1), DEFAULT_LIMIT)
    .option('--all', 'every entry, whatever the limit')
    .action(action(showAudit));
  withCommonOptions(audit, {
    space: "only this space, even an erased one (default: every space, and the tenant's own entries)",
    user: "only about this user's sessions, notes and keys",
    examples: [
      'somni audit --since 7d',
      'somni audit --action evidence.read --user u7',
      'somni audit --note NOTE_ID',
      'somni audit --all --json',
    ],
  });
}

function showAudit(options: AuditOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const { action, author, note, target, user, session, since, until } = options;
    const filter = { action, author, note, target, user, session, since, until };
    const most = options.all ? Number.POSITIVE_INFINITY : options.limit;
    const lists: AuditItem[][] = [];
    for (const place of await placesOf(api, options.space)) {
      lists.push(await api.list<AuditItem>('/v1/audit', { ...place, ...filter }, most + 1));
    }
    const found = lists.flat().sort((a, b) => compareText(b.at, a.at));
    const items = found.slice(0, most);
    if (options.json) printJson({ items });
    else print(items.flatMap(entryLines));
    if (found.length > most) say(`These are the newest ${most}. For more, add --limit, --all or --until.`);
    if (items.length > 0) return;
    say(
      Object.values(filter).some(Boolean)
        ? 'No entries match.'
        : 'No entries. Each change and each read of evidence makes one.',
    );
    await hintAtSpaces(api, options.space);
  });
}

async function placesOf(api: ApiClient, asked: string | undefined): Promise<Query[]> {
  const ofSpace = (space: string): Query => ({ space, level: 'space' });
  if (asked !== undefined) return [ofSpace(asked)];
  const { spaces } = await api.get<Caller>('/v1/me');
  if (spaces) return unique(spaces).map(ofSpace);
  // A space is listed only once it holds something, and may have had its policy set before.
  return [{ level: 'tenant' }, ...unique([DEFAULT_SPACE, ...(await everySpace(api, undefined))]).map(ofSpace)];
}

function entryLines(entry: AuditItem): Line[] {
  const { at, author, space, target, version, status, user, session, summary, reason, erased } = entry;
  const about = details(
    `by ${author}`,
    space !== undefined && `space ${space}`,
    target && (version ? `${target} v${version}` : target),
    status,
    user !== undefined && `user ${user}`,
    session !== undefined && `session ${session}`,
  );
  return [
    [styled('dim', `${at.slice(0, 19).replace('T', ' ')}Z  `), styled('bold', entry.action), `  ${about}`],
    ...(summary ? hanging('    ', summary) : []),
    ...(reason || erased ? hanging(styled('dim', '    why: '), reason ?? '(erased)') : []),
  ];
}
