import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';
import { KANA_GRAMMAR, STOP_WORDS } from './stop-words.js';

const MAX_TERM_CHARACTERS = 64;
/** Short words tend to have many senses ("roll", "pod"); stems of this length seldom do. */
const TELLING_LENGTH = 5;

const HAN = /\p{sc=Han}/u;
const HIRAGANA = /\p{sc=Hiragana}/u;
/** Runs of one script whose words spaces do not set apart. */
const UNSPACED =
  /(\p{sc=Han}+|\p{sc=Hiragana}+|[\p{sc=Katakana}ー]+|[\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*/gu;
const CONTRACTION = /(?<!\p{L})\p{L}{1,6}n['’]t(?!\p{L})|(?<=\p{L})['’](?:s|d|m|ll|re|ve)(?!\p{L})/giu;
const IDENTIFIER_JOINT = /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

const analysed = new LRUCache<string, readonly string[]>({ max: 20_000 });

/** The words to search for, in order and with repeats: folded, stemmed, and less the stop words. */
export function termsOf(text: string): string[] {
  return text
    .normalize('NFKC')
    .replace(CONTRACTION, ' ')
    .split(UNSPACED)
    .flatMap((run, position) => (position % 2 ? unspacedTerms(run) : (run.match(WORD) ?? []).flatMap(wordTerms)));
}

/** The words to be found by. One Han character can be a word, so each is entered alone as well as in pairs. */
export function indexTermsOf(text: string): string[] {
  return [...termsOf(text), ...(text.normalize('NFKC').match(/\p{sc=Han}{2,}/gu) ?? []).flatMap((run) => [...run])];
}

/** The words of a text as they are written, with identifiers taken apart. */
export function partsOf(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap((word) => word.split(IDENTIFIER_JOINT));
}

/** Whether two texts that share only this term are still likely to share a subject. */
export function isTelling(term: string): boolean {
  return term.length >= TELLING_LENGTH || (term.length > 1 && HAN.test(term));
}

/** An identifier gives its parts, and itself in one spelling for `order_items` and `orderItems`. */
function wordTerms(word: string): readonly string[] {
  if (word.length > MAX_TERM_CHARACTERS) return [fold(word.slice(0, MAX_TERM_CHARACTERS).toWellFormed())];
  let terms = analysed.get(word);
  if (!terms) {
    const parts = word.split(IDENTIFIER_JOINT).filter(Boolean).map(fold);
    const words = parts.length > 1 ? [parts.join(''), ...parts] : parts;
    terms = words.filter((part) => !STOP_WORDS.has(part)).map((part) => stemmer(part));
    analysed.set(word, terms);
  }
  return terms;
}

function fold(word: string): string {
  return word
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('ß', 'ss');
}

/** Overlapping pairs of characters find any word without a dictionary. */
function unspacedTerms(run: string): string[] {
  if (HIRAGANA.test(run)) return run.split(KANA_GRAMMAR).flatMap(pairsOf);
  return [...run].length === 1 ? [run] : pairsOf(run);
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, position) => characters[position] + character);
}
