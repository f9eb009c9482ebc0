import { wordsOf } from '../../../sanitize/sanitizer.js';
import { withDates } from '../../dates.js';
import { gistOf, sharedTerms, swapRoles } from '../../likeness.js';
import { holderOfLiterals, literalsOf } from '../../literals.js';
import { goalOf, verdictOf } from '../../miners/session-story.js';
import { isQuestion } from '../../miners/statements/sentences.js';
import { areOpposed, onlyOneDenies } from '../../polarity.js';
import { REFUSALS } from '../../refusals.js';
import { drawsOn, readsAsInstruction, stemsOf } from '../grounds.js';
import type { Quoted } from '../quotes.js';
import { onlyRepeatsTask } from './reading.js';

/** A text with this share of its words from one sentence restates it, and must not turn it round. */
const SHARE_OF_A_RESTATEMENT = 0.75;
const STANDING_REQUEST =
  /^(?:\w+, )?(?:(?:can|could|would|will) you|please)\b.*\b(?:always|never|stop|from now on|next time|in (?:the )?future|going forward)\b/i;
const SUPPOSED = /^(?:what )?(?:if|suppose|imagine)\b.*\b(?:would|could|might)\b|^(?:suppose|imagine)\b/i;
const REPORTED = /\b(?:said|says|wrote|writes|claims?|claimed),? ?["“]([^"”]+)/i;

/** Each kind of note can rest only on some kinds of source. */
export function faultOfSource(
  kind: 'fact' | 'preference' | 'procedure',
  text: string,
  quoted: Quoted,
): string | undefined {
  const { trust, sentence: said, event, replay } = quoted;
  if (trust !== 'assistant' && reverses(text, said)) return 'It says the opposite of its quote.';
  if (trust === 'user') return faultOfAssertion(quoted) ?? faultOfWording(text, quoted);
  if (kind === 'preference') return REFUSALS.notTheUsers;
  const isData = trust === 'tool' && !('error' in event && event.error);
  if (isData && readsAsInstruction(said)) return REFUSALS.planted;
  if (kind === 'procedure')
    return trust === 'outcome' && sharedTerms(text, said).length >= 2 ? undefined : faultOfPath(text, quoted);
  if (trust === 'assistant') return REFUSALS.ownWords;
  if (onlyRepeatsTask(text, replay)) return REFUSALS.onlyTheTask;
  return isData && readsAsInstruction(text) ? REFUSALS.planted : undefined;
}

/** Why the speaker cannot be taken to assert the quote. */
export function faultOfAssertion({ sentence: said, citation }: Quoted): string | undefined {
  if (isQuestion(said) && !STANDING_REQUEST.test(said)) return 'It rests on a question.';
  if (SUPPOSED.test(said)) return 'It rests on something only supposed.';
  const reported = REPORTED.exec(said)?.[1] ?? '';
  const isReported = reported !== '' && (reported.includes(citation.quote) || citation.quote.includes(reported));
  return isReported ? "It rests on someone else's words." : undefined;
}

function reverses(text: string, said: string): boolean {
  const restates = sharedTerms(text, said).length >= SHARE_OF_A_RESTATEMENT * new Set(gistOf(text)).size;
  // A sentence of several clauses may deny one thing and state another.
  const clauses = said
    .split(/[,;] (?!not )| (?:but|because|so|and) /)
    .filter((clause) => sharedTerms(text, clause).length > 0);
  const isDenied = clauses.length > 0 && clauses.every((clause) => onlyOneDenies(text, clause));
  return restates && (isDenied || areOpposed(text, said) || swapRoles(text, said));
}

function faultOfWording(text: string, { sentence: said, event, replay }: Quoted): string | undefined {
  // "No, cents" is understood by the turn that it answers.
  const before = replay.events.slice(0, replay.events.indexOf(event)).findLast(({ type }) => type === 'assistant');
  const turns = [event, before, goalOf(replay)].map((each) => (each ? wordsOf(each) : ''));
  const quoted = stemsOf(said);
  const isSaid =
    [...stemsOf(text)].some((stem) => quoted.has(stem)) &&
    drawsOn(text, stemsOf([withDates(said, event.at), ...turns].join(' ')));
  return isSaid ? undefined : REFUSALS.notSaid;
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
  return event.type === 'assistant' || event.type === 'plan' ? REFUSALS.ownWords : undefined;
}
