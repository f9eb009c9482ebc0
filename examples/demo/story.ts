import type { ApiClient } from '../../lib/cli/api-client.js';
import { awaitDream } from '../../lib/cli/await-dream.js';
import type { Connection } from '../../lib/cli/connect.js';
import { CommandError } from '../../lib/cli/errors.js';
import { type Line, print, styled } from '../../lib/cli/terminal.js';
import { changeLines } from '../../lib/cli/views/dream.js';
import { warningLines } from '../../lib/cli/views/offered.js';
import { pathOf } from '../../lib/client/http.js';
import type { Receipt } from '../../lib/memory/capture/capture.js';
import type { Log } from '../../lib/memory/capture/log.js';
import type { Session } from '../../lib/memory/capture/session-view.js';
import type { Change, Dream } from '../../lib/memory/dream/dream.js';
import type { Check } from '../../lib/memory/inject/check.js';
import type { Injection } from '../../lib/memory/inject/injection.js';
import type { Note } from '../../lib/memory/notes/note.js';
import { inDiffOrder } from '../../lib/wording/dreams.js';
import { backtestSentence } from '../../lib/wording/notes.js';
import { counted } from '../../lib/wording/phrases.js';
import { readWeek, SPACE, USER, type Week } from './week.js';

const TASK = 'Sum up revenue from the orders in our staging database.';
const BUDGET_BYTES = 640;
const BAD_CALL = { tool: 'sql', input: { query: "SELECT avg(total) FROM orders WHERE country = 'FR'" } };

export async function tellStory({ api }: Connection): Promise<void> {
  const week = readWeek();
  print([
    "Somni on one agent's week of data and ops work. It runs now, in a temporary folder, with no language model.",
  ]);

  step('1. Monday to Wednesday: the agent sends its sessions', await send(api, week.untilWednesday));
  step('2. One of them printed a password', await masking(api, week.leak));

  const first = await dream(api);
  const learned = first.changes.some(({ kind }) => kind === 'pitfall');
  insist(learned, 'the dream found no pitfall');
  step('3. Wednesday night: Somni dreams', first.lines);

  step('4. Thursday and Friday: more sessions', await send(api, week.fromThursday));
  const second = await dream(api);
  const replaced = second.changes.some(({ kind, type }) => kind === 'fact' && type === 'supersede');
  insist(replaced, 'no fact was replaced');
  step('5. Friday night: a newer fact replaces an older one', second.lines);

  step('6. Next week: the context for a new task', await context(api));
  step('7. The agent checks a call before making it, and is warned off an old mistake', await warning(api));
  step('Now try your own logs (docs/formats.md has the formats; `npm link` puts `somni` on your PATH)', [
    'node dist/bin/somni.js ingest your-logs.jsonl    # or examples/week.jsonl',
    'node dist/bin/somni.js dream',
    'node dist/bin/somni.js notes',
  ]);
}

async function send(api: ApiClient, logs: readonly Log[]): Promise<Line[]> {
  const { accepted, sessions, skipped } = await api.post<Receipt>('/v1/logs', logs);
  insist(sessions === logs.length && skipped.length === 0, 'some logs were not taken');
  const lines: Line[] = [];
  for (const { session, user } of logs) {
    const { events } = await api.get<Session>(pathOf('sessions', session), { space: SPACE, user });
    const opening = events.find((event) => event.type === 'user');
    lines.push([styled('dim', `${session.padEnd(15)}${user}  `), (opening && 'text' in opening && opening.text) || '']);
  }
  return [...lines, `Stored ${counted(accepted, 'event')} from ${counted(sessions, 'session')}.`];
}

async function masking(api: ApiClient, { session, secret, line }: Week['leak']): Promise<Line[]> {
  const stored = JSON.stringify(await api.get<Session>(pathOf('sessions', session), { space: SPACE, user: USER }));
  const masked = /PGPASSWORD=[^"]+/.exec(stored)?.[0];
  insist(masked && !stored.includes(secret), 'the password was not masked');
  return [
    [styled('dim', 'Sent:      '), line],
    [styled('dim', 'Evidence:  '), masked],
  ];
}

export async function dream(api: ApiClient): Promise<{ changes: Change[]; lines: Line[] }> {
  const { id } = await api.post<Dream>('/v1/dreams', { space: SPACE });
  const { state, summary, changes } = await awaitDream(api, id);
  insist(state === 'done', summary);
  return { changes, lines: [summary, ...inDiffOrder(changes).flatMap((change) => changeLines(change))] };
}

async function context(api: ApiClient): Promise<Line[]> {
  const request = { space: SPACE, user: USER, task: TASK, budgetBytes: BUDGET_BYTES };
  const { context, bytes, items } = await api.post<Injection>('/v1/inject', request);
  const facts = items.filter(({ kind }) => kind === 'fact').map(({ text }) => text);
  insist(/pg-stage-2/.test(facts.join()) && !/pg-stage-1/.test(facts.join()), 'the context lacks the newer fact');
  return [`Task of ${USER}: ${TASK}`, ...context.split('\n'), styled('dim', `${bytes} of ${BUDGET_BYTES} bytes`)];
}

async function warning(api: ApiClient): Promise<Line[]> {
  const [first] = (await api.post<Check>('/v1/check', { space: SPACE, user: USER, ...BAD_CALL })).warnings;
  insist(first?.fix, 'the bad call got no warning with a fix');
  const { backtest } = await api.get<Note>(pathOf('notes', first.note));
  insist(backtest, 'the pitfall was not backtested');
  return [`Call: ${BAD_CALL.input.query}`, ...warningLines(first), `Backtest: ${backtestSentence(backtest)}`];
}

function step(title: string, lines: readonly Line[]): void {
  print(['', styled('bold', title), ...lines.map((line) => ['   ', ...[line].flat()])]);
}

export function insist(happened: unknown, otherwise: string): asserts happened {
  if (!happened) throw new CommandError(`The demo failed: ${otherwise}. This is a fault in Somni; please report it.`);
}
