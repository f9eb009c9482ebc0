import { compareText, isDefined } from '../../collections.js';
import { indexTermsOf } from '../../inject/text/terms.js';
import { noteStates, speakerOfNote } from '../../inject/withdrawals/of-notes.js';
import { withdrawalsIn } from '../../inject/withdrawals/read.js';
import type { Withdrawal } from '../../inject/withdrawals/withdrawal.js';
import type { Citation, Note } from '../../notes/note.js';
import type { Spoken } from './spoken.js';

/** The words that end a note, and the id of any note that they put in its place. */
export interface Ending {
  readonly citation: Citation;
  readonly successor?: string;
}

/** Judges one user's live notes. Of several endings, the earliest counts. */
export function endingOf(retractions: readonly Spoken[], notes: readonly Note[]): (note: Note) => Ending | undefined {
  const terms = new Map(notes.map(({ id, text }) => [id, new Set(indexTermsOf(text))]));
  const states = ({ id, text }: Note, speaker: string | undefined, withdrawal: Withdrawal): boolean =>
    withdrawal.thing.some((term) => terms.get(id)?.has(term)) && noteStates(text, speaker, withdrawal);

  const withdrawn = (note: Note): Ending[] =>
    retractions
      .filter(({ follows }) => follows(lastSupport(note) ?? { at: note.supportedAt }))
      .filter(
        ({ withdrawal, speaker }) => note.supportedAt >= (withdrawal.since ?? '') && states(note, speaker, withdrawal),
      )
      .map((spoken) => ({
        citation: spoken.citation,
        successor: notes.find((other) => other.id !== note.id && isSaidIn(other, spoken))?.id,
      }));

  // "I prefer spaces, not tabs" is itself taken back by a later "I prefer tabs".
  const reversed = (note: Note): Ending[] => {
    const speaker = speakerOfNote(note.text);
    const rejections = withdrawalsIn(note.text);
    return notes
      .filter((other) => other.supportedAt > note.supportedAt)
      .filter((other) => rejections.some((withdrawal) => states(other, speaker, withdrawal)))
      .map((other) => {
        const support = lastSupport(other);
        return support && { citation: { ...support, stance: 'against' as const }, successor: other.id };
      })
      .filter(isDefined);
  };
  return (note) => [...withdrawn(note), ...reversed(note)].sort((a, b) => compareText(a.citation.at, b.citation.at))[0];
}

function lastSupport({ evidence, supportedAt }: Note): Citation | undefined {
  return evidence.findLast(({ stance, at }) => stance === 'for' && at === supportedAt);
}

function isSaidIn({ evidence }: Note, { citation }: Spoken): boolean {
  return evidence.some(
    ({ stance, session, event, quote }) =>
      stance === 'for' && session === citation.session && event === citation.event && citation.quote.includes(quote),
  );
}
