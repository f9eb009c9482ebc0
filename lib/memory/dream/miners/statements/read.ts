import { isDenial, isPleasantry } from '../../../sanitize/dialogue.js';
import { type EvidenceEvent, isType } from '../../../sanitize/evidence.js';
import { normalized } from '../../../text.js';
import { readEnglish } from './english.js';
import { readJapanese } from './japanese.js';
import { isQuestion, ownSentences } from './sentences.js';
import type { Statement, StatementReader } from './statement.js';

const READERS: readonly StatementReader[] = [readEnglish, readJapanese];
const MAX_SENTENCE = 280;
const ABOUT_ONESELF = /^(?:actually,? )?(?:I|we|my|our|the)\b|^\P{ASCII}/iu;
const KEEP_THAT = /^(?:(?:please )?remember (?:that|this)|覚えておいて(?:ください|ね)?)[.!。！]?$/i;

export interface Stated extends Statement {
  readonly event: EvidenceEvent;
  readonly speaker?: string;
  /** As it stands in the event. */
  readonly sentence: string;
}

/** What users state outright in those of a session's events that are wanted. */
export function statementsIn(
  events: readonly EvidenceEvent[],
  isWanted: (event: EvidenceEvent) => boolean = () => true,
): Stated[] {
  const speakers = new Set(events.filter(isType('user')).map(({ speaker }) => speaker));
  let prompt = '';
  const stated = events.flatMap((event) => {
    if (event.type === 'assistant') prompt = event.text;
    return isWanted(event) ? statementsOf(event, prompt) : [];
  });
  // Where several people talk, "Remember …" and "Never …" may be meant for one another.
  return speakers.size > 1 ? stated.filter(({ sentence }) => ABOUT_ONESELF.test(sentence)) : stated;
}

/** Names the question that a setting answers. Each speaker answers it for themselves. */
export function topicOf(subject: string, speaker = ''): string {
  return `${speaker} ${normalized(subject)}`;
}

function statementsOf(event: EvidenceEvent, prompt: string): Stated[] {
  if ((event.type !== 'user' && event.type !== 'feedback') || !event.text) return [];
  const speaker = event.type === 'user' ? event.speaker : undefined;
  const answers = /[?？]|\bplease (?:provide|tell|confirm)/i.test(prompt) && !isPleasantry(prompt);
  const sentences = ownSentences(event.text);
  return sentences.flatMap((sentence, index) => {
    if (sentence.length > MAX_SENTENCE || isQuestion(sentence)) return [];
    const corrects =
      (event.type === 'feedback' && event.rating === 'bad') ||
      isDenial(sentences[index - 1] ?? '') ||
      KEEP_THAT.test(sentences[index + 1] ?? '');
    const alone = sentence === event.text?.trim();
    const statement = READERS.map((read) => read(sentence, { corrects, answers, alone })).find(Boolean);
    return statement ? [{ ...statement, event, speaker, sentence }] : [];
  });
}
