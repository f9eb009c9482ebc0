import { z } from 'zod';
import type { SessionHead } from '../../capture/session.js';
import { unique, uniqueBy } from '../../collections.js';
import type { Memory } from '../../memory.js';
import { once } from '../../once.js';
import { DAY } from '../../ports/clock.js';
import type { Key } from '../../ports/table.js';
import { hashKey, type SpaceRef, spaceKey } from '../../scope.js';
import { oneLine, shorten } from '../../text.js';
import type { Material } from '../claim.js';
import { goalOf, stepsOf, verdictOf } from '../miners/session-story.js';
import { relatedNotes } from '../related.js';
import { callsByTool, type Replay } from '../replay.js';
import { withClaims, withReason } from '../report.js';
import { withinBytes } from '../select.js';
import { readWindow, replayAll } from '../window.js';
import { type Cluster, clustersOf, errorsIn } from './clusters.js';
import { listOf } from './fields.js';
import { Grounds } from './grounds.js';
import { plainPrompt } from './plain-prompt.js';
import { Vocabulary } from './privacy.js';
import { INDUCE } from './prompts/induce.js';
import { commitProposals } from './proposal.js';
import { changeSessions } from './queue.js';
import type { Reasoner } from './reasoner.js';
import { judgeLesson, lessonSchema } from './rules/lesson.js';
import { judgePreCheck, type PreCheck, preCheckSchema } from './rules/pre-check.js';
import { judgeProcedure, type Procedure, procedureSchema } from './rules/procedure.js';
import { StandingNotes } from './standing-notes.js';
import { withinTokens } from './tokens.js';
import { type Line, lineOf, linesOf } from './transcript.js';

const RECENT_SESSIONS = 50;
const RECENT_BYTES = 8 * 1024 * 1024;
const NOTES_SHOWN = 6;
const NOTES_SHARE_OF_ROOM = 0.15;
/** A session is told in brief here: the model has read it whole. */
const MAX_SESSION_TOKENS = 600;
const MAX_LINE = 240;
const MAX_CHOICES = 40;
const MAX_ITEMS = 2;
/** An error that keeps recurring is put to the model once in this time. */
const EXPLAINED_MS = 30 * DAY;

interface Rules {
  readonly lessons: z.infer<typeof lessonSchema>[];
  readonly checks?: PreCheck[];
  readonly procedures?: Procedure[];
}

/** Sets sessions that the model has read beside others like them, and asks for the rules that they show together. */
export async function induceFrom(reasoner: Reasoner, heads: readonly SessionHead[]): Promise<void> {
  const { memory, journal } = reasoner;
  const kept = heads.filter(({ skip }) => !skip);
  const { replays: seeds } = await replayAll(memory, kept);
  const all = [...seeds, ...(await sessionsBeside(memory, journal.ref, seeds))];
  const { minUsers } = await memory.spaces.policy(journal.ref);
  const material = { fresh: seeds, all, calls: callsByTool(all), minUsers };
  const vocabulary = once(() => new Vocabulary(material));
  const errors = unique(seeds.flatMap(errorsIn));
  const explained = await memory.table.get(errors.map((error) => explainedKey(journal.ref, error)));

  for (const cluster of clustersOf(seeds, all, (error) => explained[errors.indexOf(error)] !== undefined)) {
    const failure = await induceOne(reasoner, cluster, material, vocabulary);
    if (failure) reasoner.countFailure(failure);
  }
  await changeSessions(memory, journal, heads, (head) => ({
    ...head,
    waiting: head.waiting?.stage === 'induce' ? undefined : head.waiting,
  }));
}

/** Earlier sessions that called the same tools, and the same users' latest. */
async function sessionsBeside(memory: Memory, ref: SpaceRef, seeds: readonly Replay[]): Promise<Replay[]> {
  const known = new Set(seeds.map(({ head }) => head.key));
  const tools = unique(seeds.flatMap(({ calls }) => calls.map(({ tool }) => tool)));
  const window = await readWindow(memory, ref, tools, ({ key }) => !known.has(key));
  for (const { head } of window) known.add(head.key);
  const users = unique(seeds.map(({ user }) => user));
  const pages = await Promise.all(
    users.map((user) => memory.sessions.list({ ...ref, user }, {}, { limit: RECENT_SESSIONS })),
  );
  const recent = uniqueBy(
    pages.flatMap(({ items }) => items),
    ({ key }) => key,
  ).filter((head) => !known.has(head.key) && !head.skip && !head.failure);
  return [...window, ...(await replayAll(memory, withinBytes(recent, RECENT_BYTES))).replays];
}

/** Gives the reason if the model failed. */
async function induceOne(
  reasoner: Reasoner,
  { sessions, theme, error }: Cluster,
  material: Material,
  vocabulary: () => Vocabulary,
): Promise<string | undefined> {
  const { memory, journal } = reasoner;
  const room = reasoner.roomBeside(INDUCE);
  const [user, ...otherUsers] = unique(sessions.map((replay) => replay.user));
  const scope = { ...journal.ref, user: otherUsers.length > 0 ? undefined : user };
  const goals = sessions.map((replay) => shorten(goalOf(replay)?.text ?? '', MAX_LINE)).join('\n');
  const standing = new StandingNotes(
    await relatedNotes(memory, scope, `${error ?? ''}\n${goals}`, NOTES_SHOWN),
    NOTES_SHARE_OF_ROOM * room,
  );
  const roomEach = Math.min(MAX_SESSION_TOKENS, ((1 - 2 * NOTES_SHARE_OF_ROOM) * room) / sessions.length);
  // No prompt holds what is one user's alone beside another's.
  const shown = (text: string): string => (otherUsers.length > 0 ? vocabulary().common(text) : text);
  const briefs = sessions.map(
    (replay, n) => `Session ${n + 1}, ${endingOf(replay)}:\n${briefOf(replay, roomEach, shown)}`,
  );
  const prompt = `${standing.text}These sessions ${theme}.\n\n${briefs.join('\n\n')}`;
  const result = await reasoner.ask({
    name: 'induce',
    instructions: INDUCE,
    schema: rulesSchema(sessions, shown),
    prompt,
  });
  if ('failure' in result) {
    await journal.commit(
      withReason(journal.dream, 'unfinished', `No rule was drawn from a group of sessions. ${result.failure}`),
    );
    return result.failure;
  }

  const survey = { sessions, material, vocabulary, grounds: new Grounds(sessions.flatMap(({ events }) => events)) };
  const { lessons, checks = [], procedures = [] } = result.answer;
  const proposals = [
    ...lessons.map((lesson) => judgeLesson(lesson, survey)),
    ...checks.map((check) => judgePreCheck(check, survey)),
    ...procedures.map((procedure) => judgeProcedure(procedure, survey)),
  ];
  const refusals = await commitProposals(reasoner, proposals, material);
  const explained = error && {
    put: explainedKey(journal.ref, error),
    value: true,
    expiresAt: memory.clock.now() + EXPLAINED_MS,
  };
  await changeSessions(
    memory,
    journal,
    sessions.map(({ head }) => head),
    (head) => ({ ...head, induced: true }),
    {
      report: withClaims(journal.dream, proposals.length, refusals, 'model'),
      alongside: explained ? [explained] : [],
    },
  );
  return undefined;
}

function rulesSchema(sessions: readonly Replay[], shown: (text: string) => string): z.ZodType<Rules> {
  // The model reads the schema too, so it holds only names that a prompt shows as they are.
  const choices = (names: string[]): string[] =>
    unique(names)
      .filter((name) => plainPrompt(oneLine(shown(name))) === name)
      .slice(0, MAX_CHOICES);
  const tools = choices(sessions.flatMap(({ calls }) => calls.map(({ tool }) => tool)));
  const successes = sessions.filter((replay) => verdictOf(replay)?.success);
  const steps = successes.length > 1 ? choices(successes.flatMap(stepsOf)) : [];
  return z.object({
    lessons: listOf(lessonSchema, MAX_ITEMS),
    ...(tools.length > 0 && { checks: listOf(preCheckSchema(tools), MAX_ITEMS).default([]) }),
    ...(steps.length > 0 && { procedures: listOf(procedureSchema(steps), 1).default([]) }),
  }) as z.ZodType<Rules>;
}

function endingOf(replay: Replay): string {
  const verdict = verdictOf(replay);
  if (!verdict) return 'with no known outcome';
  return verdict.success ? 'which succeeded' : 'which failed';
}

/** What fits of a session. Its goal and how it ended come first, then what the agent did, then the rest. */
function briefOf(replay: Replay, roomTokens: number, shown: (text: string) => string): string {
  const goal = goalOf(replay);
  const lines = linesOf(replay).map((line) => lineOf(line.event, line.words, (text) => shorten(shown(text), MAX_LINE)));
  const rank = ({ event }: Line): number => {
    if (event === goal || event.type === 'outcome' || event.type === 'feedback') return 0;
    if (event.type === 'tool_call' || (event.type === 'tool_result' && event.error)) return 1;
    return event.type === 'user' ? 2 : 3;
  };
  // Of equals the later are kept, as what decided a session is near its end.
  const kept = new Set(
    withinTokens(
      lines.toReversed().sort((a, b) => rank(a) - rank(b)),
      ({ text }) => text,
      roomTokens,
    ),
  );
  return lines
    .filter((line) => kept.has(line))
    .map(({ text }) => text)
    .join('\n');
}

function explainedKey(ref: SpaceRef, error: string): Key {
  return { partition: `explained#${hashKey(spaceKey(ref), error)}`, sort: 'error' };
}
