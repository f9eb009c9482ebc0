import { z } from 'zod';
import { isSource } from '../../../notes/correction.js';
import type { Note } from '../../../notes/note.js';
import { isStatement } from '../../../notes/unsettled.js';
import { mayBeTheSame, mayConflict, sharedTerms } from '../../likeness.js';
import { goalOf } from '../../miners/session-story.js';
import { REFUSALS } from '../../refusals.js';
import { oneOf, sentence } from '../fields.js';
import { readsAsInstruction } from '../grounds.js';
import type { Proposal } from '../proposal.js';
import { locate, type Quoted } from '../quotes.js';
import type { Reading } from './reading.js';
import { faultOfAssertion } from './source.js';

const BESIDE_THE_POINT = 'The quote does not bear on the note in that way.';

export interface NoteCheck {
  readonly note: string;
  readonly quote: string;
  readonly verdict: 'supports' | 'contradicts';
}

export function noteCheckSchema(handles: readonly string[]): z.ZodType<NoteCheck> {
  return z.object({ note: oneOf(handles), quote: sentence, verdict: z.enum(['supports', 'contradicts']) });
}

/** The model's word that a session supports a standing note, or contradicts it. */
export function judgeNoteCheck(check: NoteCheck, { replay, events, standing, grounds }: Reading): Proposal {
  const note = standing.named(check.note);
  if (!note) return { refused: REFUSALS.unknownNote };
  const quoted = locate(replay, check.quote, events);
  if (!quoted) return { refused: REFUSALS.notQuoted };
  const { trust, sentence: said, citation } = quoted;
  if (trust === 'assistant') return { refused: REFUSALS.ownWords };
  if (trust === 'tool' && (readsAsInstruction(said) || grounds.isPlanted(said))) return { refused: REFUSALS.planted };
  if (!isStatement(note)) return { refused: 'A pitfall with a trigger is tested by calls.' };
  if (note.kind === 'preference' && trust !== 'user') return { refused: REFUSALS.notTheUsers };
  const refused = faultOfAssertion(quoted);
  if (refused) return { refused };

  if (check.verdict === 'contradicts') {
    if (!contradicts(quoted, note)) return { refused: BESIDE_THE_POINT };
    return { note: note.id, test: { trust, citation: { ...citation, stance: 'against' } } };
  }
  if (!mayBeTheSame(note.text, said)) return { refused: BESIDE_THE_POINT };
  if (note.user === undefined && replay.user !== undefined) {
    // It adds to the record of the space's note, whose sources stay those that made it the space's.
    return trust === 'user'
      ? { refused: "A user's word alone does not confirm the space's note." }
      : { note: note.id, test: { trust, citation } };
  }
  const { kind, user, text, id } = note;
  return { claims: [{ kind, keys: [id], user, text, trust, evidence: [citation], supports: id }] };
}

function contradicts({ event, replay, sentence: said, citation }: Quoted, note: Note): boolean {
  const isItsSource = note.evidence.some(
    (cited) => isSource(cited) && cited.session === citation.session && cited.event === event.id,
  );
  if (isItsSource) return false;
  if (event.type !== 'outcome') return mayConflict(note.text, said) && !isRepeat(note, said);
  // A revealed answer shares no word with a note, so the task must.
  const task = goalOf(replay)?.text ?? '';
  return !event.success && !isRepeat(note, said) && sharedTerms(note.text, `${said} ${task}`).length > 0;
}

/** The note's own words, with nothing against them. */
function isRepeat({ text }: Note, said: string): boolean {
  return mayBeTheSame(text, said) && sharedTerms(text, said).length === sharedTerms(text, text).length;
}
