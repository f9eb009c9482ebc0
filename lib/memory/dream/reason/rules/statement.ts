import { z } from 'zod';
import { isLive, MAX_RELATIONS, type Note, type Relation, relationSchema } from '../../../notes/note.js';
import { isStatement } from '../../../notes/unsettled.js';
import { normalized, oneLine } from '../../../text.js';
import type { Claim } from '../../claim.js';
import { withDates } from '../../dates.js';
import { gistOf, mayBeTheSame, mayConflict } from '../../likeness.js';
import { literalsOf } from '../../literals.js';
import { citeVerdict } from '../../miners/session-story.js';
import { isCommon } from '../../ownership.js';
import { REFUSALS } from '../../refusals.js';
import { listOf, oneOf, orNull, phrase, sentence } from '../fields.js';
import type { Proposal } from '../proposal.js';
import { locate, type Quoted } from '../quotes.js';
import type { Reading } from './reading.js';
import { faultOfSource } from './source.js';

const KINDS = ['fact', 'preference', 'procedure'] as const;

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
  if (!quoted) return { refused: REFUSALS.notQuoted };
  const refused =
    faultOfSource(kind, text, quoted) ?? grounds.faultOf(text, withDates(quoted.sentence, quoted.event.at));
  if (refused) return { refused };
  const rival = replaces === null ? undefined : standing.named(replaces);
  if (replaces !== null && !rival) return { refused: REFUSALS.unknownNote };

  const ending = kind === 'procedure' && quoted.trust !== 'user' ? citeVerdict(replay) : [];
  const evidence = [quoted.citation, ...ending];
  const trust = ending.length > 0 ? 'outcome' : quoted.trust;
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
