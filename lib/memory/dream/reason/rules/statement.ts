import { z } from 'zod';
import { unique } from '../../../collections.js';
import { isLive, MAX_RELATIONS, type Note, type Relation, relationSchema } from '../../../notes/note.js';
import { isStatement } from '../../../notes/unsettled.js';
import { wordsOf } from '../../../sanitize/sanitizer.js';
import { normalized, oneLine } from '../../../text.js';
import type { Claim } from '../../claim.js';
import { withDates } from '../../dates.js';
import { gistOf, holderOfLiterals, literalsOf, mayBeTheSame, mayConflict, sharedTerms } from '../../likeness.js';
import { goalOf, verdictOf } from '../../miners/session-story.js';
import { isCommon } from '../../ownership.js';
import { listOf, oneOf, orNull, phrase, sentence } from '../fields.js';
import { PLANTED, readsAsInstruction } from '../grounds.js';
import type { Proposal } from '../proposal.js';
import { locate, NOT_QUOTED, type Quoted } from '../quotes.js';
import { ONLY_THE_TASK, OWN_WORDS, onlyRepeatsTask, type Reading, UNKNOWN_NOTE } from './reading.js';

const KINDS = ['fact', 'preference', 'procedure'] as const;
/** What is said to be a user's word must be mostly that. */
const MIN_SHARE_SAID = 0.5;

export interface Statement {
  readonly quote: string;
  readonly kind: (typeof KINDS)[number];
  readonly text: string;
  readonly replaces: string | null;
  readonly relations: readonly Relation[];
}

export function statementSchema(handles: readonly string[]): z.ZodType<Statement> {
  return z.object({
    quote: sentence,
    kind: z.enum(KINDS),
    text: sentence,
    replaces: handles.length > 0 ? orNull(oneOf(handles)) : z.null().catch(null),
    relations: listOf(z.object({ subject: phrase, predicate: phrase, object: phrase }), 2).default([]),
  });
}

/** A fact, a preference or a procedure from one session. */
export function judgeStatement(statement: Statement, reading: Reading): Proposal {
  const { replay, events, grounds, standing, minUsers } = reading;
  const { kind, replaces } = statement;
  const text = oneLine(statement.text);
  const quoted = locate(replay, statement.quote, events);
  if (!quoted) return { refused: NOT_QUOTED };
  const refused =
    faultOfSource(kind, text, quoted) ?? grounds.faultOf(text, withDates(quoted.sentence, quoted.event.at));
  if (refused) return { refused };
  const rival = replaces === null ? undefined : standing.named(replaces);
  if (replaces !== null && !rival) return { refused: UNKNOWN_NOTE };

  const ending = kind === 'procedure' && quoted.trust !== 'user' ? verdictOf(replay)?.event : undefined;
  const evidence = [quoted.citation, ...(ending ? [replay.cite(ending, wordsOf(ending))] : [])];
  const trust = ending ? 'outcome' : quoted.trust;
  const user = trust !== 'user' && isCommon([replay], minUsers) ? undefined : replay.user;
  const isOwn = (note: Note): boolean => note.user === user && isStatement(note) && isLive(note);
  const twin = standing.notes.find((note) => isOwn(note) && restates(note, text, quoted));
  const relations = relationsIn(text, statement.relations);
  const claim: Claim = {
    kind: twin?.kind ?? kind,
    keys: [` ${normalized(text)}`],
    user,
    text,
    trust,
    evidence,
    relations,
    supports: twin?.id,
    // The note itself may be sound where its claim to replace another is not. Then both stand.
    replaces: rival && isOwn(rival) && mayConflict(rival.text, `${text} ${quoted.sentence}`) ? rival.id : undefined,
  };
  return { claims: [claim] };
}

/** Each kind of note can rest only on some kinds of source. */
export function faultOfSource(kind: Statement['kind'], text: string, quoted: Quoted): string | undefined {
  const { trust, sentence: said, event } = quoted;
  if (trust === 'user') return faultOfSaying(text, quoted);
  if (kind === 'preference') return "Only a user's own words can show a preference.";
  if (trust === 'tool' && !('error' in event && event.error) && readsAsInstruction(said)) return PLANTED;
  if (kind === 'procedure')
    return trust === 'outcome' && sharedTerms(text, said).length >= 2 ? undefined : faultOfPath(text, quoted);
  if (trust === 'assistant') return OWN_WORDS;
  if (onlyRepeatsTask(text, quoted.replay)) return ONLY_THE_TASK;
  if (trust === 'tool' && readsAsInstruction(text) && !('error' in event && event.error)) return PLANTED;
  return undefined;
}

function faultOfSaying(text: string, { sentence: said, event, replay }: Quoted): string | undefined {
  if (/[?？]$/.test(said)) return 'It rests on a question.';
  // "No, cents" is understood by the turn that it answers.
  const before = replay.events.slice(0, replay.events.indexOf(event)).findLast(({ type }) => type === 'assistant');
  const turns = [event, before, goalOf(replay)].map((each) => (each ? wordsOf(each) : ''));
  const context = [withDates(said, event.at), ...turns].join(' ');
  const isSaid =
    sharedTerms(text, said).length > 0 &&
    sharedTerms(text, context).length >= MIN_SHARE_SAID * unique(gistOf(text)).length;
  return isSaid ? undefined : 'The evidence does not say what it says.';
}

/** A failed path is never offered as a strategy. */
function faultOfPath(text: string, { replay, event }: Quoted): string | undefined {
  if (!verdictOf(replay)?.success) return 'A procedure needs a session that succeeded.';
  const inputsOf = (failed: boolean): string =>
    replay.calls.flatMap((call) => (call.failed === failed ? [call.tool, wordsOf(call.request)] : [])).join(' ');
  const [failing, working] = [holderOfLiterals(inputsOf(true)), holderOfLiterals(inputsOf(false))];
  const failedOnly = (literal: string): boolean => failing(literal) && !working(literal);
  const isFailedCall = replay.calls.some((call) => call.failed && call.request === event);
  if (isFailedCall || literalsOf(text).some(failedOnly)) return 'It describes a call that failed.';
  return event.type === 'assistant' || event.type === 'plan' ? OWN_WORDS : undefined;
}

/** Whether a note was already drawn from these very words. */
function restates(note: Note, text: string, { citation }: Quoted): boolean {
  return (
    mayBeTheSame(note.text, text) &&
    note.evidence.some(
      ({ stance, session, event, quote }) =>
        stance === 'for' &&
        session === citation.session &&
        event === citation.event &&
        (quote.includes(citation.quote) || citation.quote.includes(quote)),
    )
  );
}

/** Both ends of a relation must stand in the note's text. */
function relationsIn(text: string, proposed: readonly Relation[]): Relation[] | undefined {
  const names = (end: string): boolean => gistOf(end).length > 0 && normalized(text).includes(normalized(end));
  const sound = proposed
    .flatMap((relation) => relationSchema.safeParse(relation).data ?? [])
    .filter(
      ({ subject, predicate, object }) =>
        names(subject) && names(object) && subject !== object && literalsOf(predicate).length === 0,
    );
  return sound.length > 0 ? sound.slice(0, MAX_RELATIONS) : undefined;
}
