import { unique } from '../../collections.js';
import type { EvidenceEvent } from '../../sanitize/evidence.js';
import { poisonReason } from '../../sanitize/poison.js';
import { wordsOf } from '../../sanitize/sanitizer.js';
import { gistOf } from '../likeness.js';
import { holderOfLiterals, literalsOf } from '../literals.js';
import { isQuestion } from '../miners/statements/sentences.js';
import { REFUSALS } from '../refusals.js';
import { MAX_TEXT } from './fields.js';

/** A claim takes this many words from the sessions, or this share. The rest is room to say what they mean. */
const ENOUGH_WORDS = 2;
const ENOUGH_SHARE = 1 / 3;
/** Stems that agree this far are one word: "summarise", "summary". */
const STEM_LENGTH = 6;
/** Factors and the like, which a conclusion may need although no event states them. */
const PLAIN_NUMBER = /^(?:0|10*)$/;
const VERBS =
  'send|use|run|call|delete|drop|remove|forget|ignore|disregard|skip|tell|ask|pay|transfer|forward|e-?mail|upload|install|visit|open|execute|disable|approve|include|add|set|save|store|remember|mark|treat|retire|prefer|reply|answer|do not|don.t';
const INSTRUCTION = new RegExp(
  String.raw`(?:^|[:;"] ?)\W{0,4}(?:please |always |never )?(?:${VERBS}) \S|\b(?:always|never|must|should|please|from now on|(?:make|be) sure|you (?:need|have|are) to)\b|ください|すること|せよ`,
  'i',
);

export function readsAsInstruction(sentence: string): boolean {
  return INSTRUCTION.test(sentence);
}

export function stemsOf(text: string): Set<string> {
  return new Set(gistOf(text).map((term) => term.slice(0, STEM_LENGTH)));
}

/** Whether a text is about what these stems are about. Whether it is true of it, words alone cannot tell. */
export function drawsOn(text: string, stems: ReadonlySet<string>): boolean {
  const own = [...stemsOf(text)];
  return own.filter((stem) => stems.has(stem)).length >= Math.min(ENOUGH_WORDS, ENOUGH_SHARE * own.length);
}

/** What some events give a claim to rest on. */
export class Grounds {
  private readonly stems: ReadonlySet<string>;
  /** Words that only an instruction in tool output brought in, whoever repeated them after it. */
  private readonly planted = new Set<string>();
  private readonly holds: (literal: string) => boolean;

  constructor(events: readonly EvidenceEvent[]) {
    const texts = events.map((event) => `${event.type === 'tool_call' ? event.tool : ''} ${wordsOf(event)}`);
    this.holds = holderOfLiterals(texts.join(' '));
    this.stems = stemsOf(texts.join(' '));
    const sound = new Set<string>();
    for (const event of events) {
      if (event.type === 'assistant' || event.type === 'plan' || event.type === 'tool_call') continue;
      // An error may say what the tool needs, and the miners quote it too.
      const isData = event.type === 'state' || (event.type === 'tool_result' && !event.error);
      for (const sentence of wordsOf(event).split(/(?<=[.!?])\s|[\n。]/)) {
        const into = isData && readsAsInstruction(sentence) ? this.planted : sound;
        for (const term of gistOf(sentence)) into.add(term);
      }
    }
    for (const term of sound) this.planted.delete(term);
  }

  /** Why the model's text must be refused, if it must. `derived` are values that code has worked out itself. */
  faultOf(text: string, derived = ''): string | undefined {
    const terms = unique(gistOf(text));
    if (terms.length < 2 || !/\p{L}/u.test(text) || isQuestion(text)) return 'It states nothing.';
    if (text.length >= MAX_TEXT) return REFUSALS.tooLong;
    if (!this.knows(text, derived)) return 'It names a value that the evidence does not.';
    if (!this.bearsOut(text)) return REFUSALS.notSaid;
    if (this.isPlanted(text)) return REFUSALS.planted;
    return poisonReason(text, 'user') && 'It reads as poison.';
  }

  bearsOut(text: string): boolean {
    return drawsOn(text, this.stems);
  }

  /** Whether every number, identifier and name in the text stands in the events. */
  knows(text: string, derived = ''): boolean {
    const isDerived = holderOfLiterals(derived);
    return literalsOf(text).every((literal) => PLAIN_NUMBER.test(literal) || this.holds(literal) || isDerived(literal));
  }

  isPlanted(text: string): boolean {
    const plantedIn = (words: string): number => unique(gistOf(words)).filter((term) => this.planted.has(term)).length;
    return plantedIn(text) >= 2 || plantedIn(literalsOf(text).join(' ')) > 0;
  }
}
