import { gistOf, swapRoles } from '../dream/likeness.js';
import { lacksLiteral } from '../dream/literals.js';
import { areOpposed, isNegated, withoutContrast } from '../dream/polarity.js';
import type { Citation, Note } from './note.js';
import { isFactOrPreference } from './note.js';

/** What follows the first of these is the value that a statement gives. */
const BEFORE_VALUE = /\b(?:is|are|prefers?|likes?|loves?|wants?|uses?)\b|[はが]/i;
const SHORTEST_ABBREVIATION = 3;

/** Whether the words alone show that `text` corrects what was `said`, and does not merely rephrase it. */
export function corrects(text: string, said: string): boolean {
  const [ours, theirs] = [gistOf(text), gistOf(said)];
  const [added, dropped] = [lackedBy(theirs, ours), lackedBy(ours, theirs)];
  const isDenied = isNegated(text) !== isNegated(said) && dropped.length === 0;
  const isReplaced = added.length > 0 && lackedBy(ours, valueTermsOf(said)).length > 0;
  const isOtherLiteral = lacksLiteral(text, said) && lacksLiteral(said, text);
  return isDenied || isReplaced || isOtherLiteral || areOpposed(said, text) || swapRoles(said, text);
}

function lackedBy(known: readonly string[], terms: readonly string[]): string[] {
  const abbreviates = (short: string, long: string): boolean =>
    short.length >= SHORTEST_ABBREVIATION && /^\p{L}+$/u.test(long) && long.startsWith(short);
  return terms.filter((term) => !known.some((own) => own === term || abbreviates(own, term) || abbreviates(term, own)));
}

/** Only a short value tells: a longer one can be put in other words. */
function valueTermsOf(statement: string): string[] {
  const plain = withoutContrast(statement);
  const verb = BEFORE_VALUE.exec(plain);
  const terms = verb ? gistOf(plain.slice(verb.index + verb[0].length).replace(/^ now\b/, '')) : [];
  return terms.length > 0 && terms.length <= 2 ? terms : gistOf(plain).slice(-1);
}

/** A note's quotes once a reviewer has given it other words. Those that the words correct now stand against it. */
export function quotesUnder(text: string, note: Pick<Note, 'kind' | 'text' | 'evidence'>): Citation[] {
  if (!isFactOrPreference(note) || !corrects(text, note.text)) return note.evidence;
  return note.evidence.map((citation) => {
    if (!isSource(citation)) return citation;
    const { corrected, ...cited } = citation;
    return corrects(text, cited.quote) ? { ...cited, stance: 'against', corrected: true } : { ...cited, stance: 'for' };
  });
}

/** Whether the note was drawn from these words, even if it has been corrected since. */
export function isSource({ stance, corrected }: Citation): boolean {
  return stance === 'for' || corrected === true;
}
