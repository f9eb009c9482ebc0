import { z } from 'zod';
import type { SessionHead } from '../../capture/session.js';
import { isDefined, unique, uniqueBy } from '../../collections.js';
import { offeredIn } from '../../inject/uses.js';
import { isLive, type Note } from '../../notes/note.js';
import { notesCiting } from '../../notes/sources.js';
import { isStatement, unsettle } from '../../notes/unsettled.js';
import { plural, shorten } from '../../text.js';
import { goalOf } from '../miners/session-story.js';
import { relatedNotes } from '../related.js';
import { callsByTool, type Replay } from '../replay.js';
import { withClaims, withSession } from '../report.js';
import { EVIDENCE_LOST, replayAll } from '../window.js';
import { listOf } from './fields.js';
import { Grounds } from './grounds.js';
import { REFLECT, REFLECT_CUE } from './prompts/reflect.js';
import { commitProposals, type Proposal } from './proposal.js';
import { changeSessions, placeIn } from './queue.js';
import { trustOf } from './quotes.js';
import type { Answered, Reasoner } from './reasoner.js';
import { episodeSchema, hasEpisode, judgeEpisode } from './rules/episode.js';
import { judgeNoteCheck, type NoteCheck, noteCheckSchema } from './rules/note-check.js';
import { judgeStatement, type Statement, statementSchema } from './rules/statement.js';
import { StandingNotes } from './standing-notes.js';
import { withinTokens } from './tokens.js';
import { type Line, linesOf, transcriptOf } from './transcript.js';

const NOTES_SHOWN = 8;
const NOTES_SHARE_OF_ROOM = 0.2;
/** The rest of the room is for the standing notes, the dates and the goal. */
const LINES_SHARE_OF_ROOM = 0.7;
const MAX_GOAL = 300;
const MAX_ITEMS = 4;
const CALLS_AN_ITEM = 4;
/** After this many dreams have failed on a session, only a replay tries it again. */
const MAX_FAILED_DREAMS = 3;

interface Reflection {
  readonly notes: Statement[];
  readonly checks?: NoteCheck[];
  readonly episode?: z.infer<typeof episodeSchema>;
}

/** Has the model read a session, part by part. Each part is committed with its place, so a later dream goes on from there. */
export async function reflectOn(reasoner: Reasoner, waiting: SessionHead): Promise<void> {
  const { memory, journal, model } = reasoner;
  if (waiting.skip) {
    const report = withSession(journal.dream, 'skipped', waiting.skip.reason);
    return changeSessions(memory, journal, [waiting], (now) => ({ ...now, waiting: undefined }), { report });
  }
  const [replay] = (await replayAll(memory, [waiting])).replays;
  if (!replay) return giveUp(reasoner, waiting, EVIDENCE_LOST, MAX_FAILED_DREAMS);
  const { head } = replay;
  const { minUsers } = await memory.spaces.policy(journal.ref);
  const material = { fresh: [replay], all: [replay], calls: callsByTool([replay]), minUsers };
  const lines = linesOf(replay);
  const cited = await memory.notes.getMany(head.tenant, await notesCiting(memory.table, head.key, NOTES_SHOWN));
  let read = head.reflected?.model === model.name ? head.reflected.lines : 0;
  let room = reasoner.roomBeside(REFLECT);
  while (read < lines.length) {
    const part = withinTokens(lines.slice(read), ({ text }) => text, LINES_SHARE_OF_ROOM * room);
    const result = await readPart(reasoner, {
      replay,
      part,
      cited,
      minUsers,
      room,
      isFirst: read === 0,
      isLast: read + part.length === lines.length,
    });
    if ('failure' in result) {
      room /= 2;
      if (result.tooLong && part.length > 1) continue;
      await giveUp(reasoner, head, result.failure, (head.misread?.dreams ?? 0) + 1);
      return reasoner.countFailure(result.failure);
    }
    const refusals = await commitProposals(reasoner, result.answer, material);
    read += part.length;
    const report = withClaims(journal.dream, result.answer.length, refusals, 'model');
    await changeSessions(
      memory,
      journal,
      [head],
      (now) => ({ ...now, reflected: { model: model.name, lines: read } }),
      { report },
    );
  }
  // What the miners made of it in an earlier dream has not been before the model.
  const unseen =
    head.dreamedBy === journal.dream.id ? [] : cited.filter((note) => isLive(note) && isStatement(note) && !note.model);
  await changeSessions(
    memory,
    journal,
    [head],
    (now) => ({
      ...now,
      misread: undefined,
      dreamedBy: journal.dream.id,
      waiting: placeIn('induce', now, memory.clock.now()),
    }),
    { report: withSession(journal.dream, 'read'), alongside: unseen.map((note) => unsettle(head.tenant, note)) },
  );
}

interface Part {
  readonly replay: Replay;
  readonly part: readonly Line[];
  /** Notes that cite the session. */
  readonly cited: readonly Note[];
  readonly minUsers: number;
  readonly room: number;
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

async function readPart(reasoner: Reasoner, what: Part): Promise<Answered<Proposal[]>> {
  const { replay, part, minUsers, room, isFirst, isLast } = what;
  const goal = goalOf(replay);
  const standing = new StandingNotes(await notesFor(reasoner, what), NOTES_SHARE_OF_ROOM * room);
  const heading =
    isFirst || !goal ? 'Session:' : `A later part of a session that began with: ${shorten(goal.text, MAX_GOAL)}`;
  const { handles } = standing;
  const items = itemsWorthAskingOf(part);
  const schema = z.object({
    notes: listOf(statementSchema(handles), items),
    ...(handles.length > 0 && { checks: listOf(noteCheckSchema(handles), items).default([]) }),
    ...(isLast && hasEpisode(replay) && { episode: z.preprocess((told) => told ?? {}, episodeSchema) }),
  }) as z.ZodType<Reflection>;
  const prompt = `${standing.text}${heading}\n${transcriptOf(replay, part)}\n\n${REFLECT_CUE}`;
  const result = await reasoner.ask({ name: 'reflect', instructions: REFLECT, schema, prompt });
  if ('failure' in result) return result;

  const events = unique([goal, ...part.map(({ event }) => event)].filter(isDefined));
  const reading = { replay, events, grounds: new Grounds(events), standing, minUsers };
  const { notes, checks = [], episode } = result.answer;
  const proposals = [
    ...checks.map((check) => judgeNoteCheck(check, reading)),
    ...notes.map((statement) => judgeStatement(statement, reading)),
    episode ? judgeEpisode(episode, replay) : undefined,
  ];
  return { answer: proposals.filter(isDefined) };
}

/** A small model fills every place that it is given, so there are no more places than things that could be quoted. */
function itemsWorthAskingOf(part: readonly Line[]): number {
  const sentences = part.flatMap(({ event, text }) =>
    ['user', 'outcome'].includes(trustOf(event)) ? (text.match(/[.!。！](?= |$)|[。！]/g) ?? []) : [],
  );
  const calls = part.filter(({ event }) => event.type === 'tool_call').length;
  return Math.max(1, Math.min(MAX_ITEMS, sentences.length + Math.floor(calls / CALLS_AN_ITEM)));
}

/** The notes that came of the session, those that bear on what was said in it, and those that it was offered. */
async function notesFor({ memory }: Reasoner, { replay: { head }, part, cited }: Part): Promise<Note[]> {
  const said = part.filter(({ event }) => ['user', 'outcome'].includes(trustOf(event)));
  const text = (said.length > 0 ? said : part).map(({ words }) => words).join('\n');
  const related = await relatedNotes(memory, head, text, NOTES_SHOWN);
  const offers = (await offeredIn(memory, head.key)).slice(0, NOTES_SHOWN);
  const offered = await memory.notes.getMany(
    head.tenant,
    offers.map(({ note }) => note),
  );
  const isShown = (note: Note): boolean =>
    isStatement(note) &&
    (isLive(note) || note.status === 'disputed') &&
    note.space === head.space &&
    (note.user === undefined || note.user === head.user);
  return uniqueBy([...cited, ...related, ...offered].filter(isShown), ({ id }) => id).slice(0, NOTES_SHOWN);
}

function giveUp({ memory, journal }: Reasoner, head: SessionHead, cause: string, dreams: number): Promise<void> {
  const isFinal = dreams >= MAX_FAILED_DREAMS;
  const next = isFinal
    ? 'Only a dream with `replay` tries it again.'
    : `It is kept, and up to ${plural(MAX_FAILED_DREAMS, 'dream')} try it.`;
  const reason = `${cause} ${next}`;
  const change = (now: SessionHead): SessionHead => ({
    ...now,
    misread: { reason, dreams },
    waiting: isFinal ? undefined : placeIn('retry', now, memory.clock.now()),
  });
  return changeSessions(memory, journal, [head], change, { report: withSession(journal.dream, 'failed', reason) });
}
