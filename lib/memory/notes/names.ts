import { unique } from '../collections.js';

const CODE = /`([^`\n]{2,60})`/g;
const JAPANESE_NAME = /[\p{sc=Katakana}ー]{3,30}|\p{sc=Han}{1,4}(?=さん|様|氏|部長|課長|社長)/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]+/gu;
/** A word with the marks that identifiers hold, or one other sign. */
const TOKEN = /[\p{L}\p{N}]+(?:[_./'’-][\p{L}\p{N}]+)*[+#]{0,2}|\S/gu;
/** Its spelling marks it as a name wherever it stands: pg-stage-1, order_items, config.yaml, GitHub, CFO. */
const IDENTIFIER = /^\p{L}(?:.*[\d_+#]|.+\.\p{L}{2}|.*\p{Lu})/u;
const CAPITALIZED = /^\p{Lu}./u;
const POSSESSIVE = /['’]s$/;
/** The verb of a single subject, so that the capital which opens a sentence may be a name's. */
const SINGULAR_VERB =
  /^(?:is|was|has|does|runs|owns|leads|manages|maintains|uses|works|lives|reports|belongs|depends|prefers|likes|wants|needs|handles|approves|signs|reviews|keeps|hosts|holds|takes|goes|knows)$/;
/** Capitals that grammar or the calendar asks for. */
const NO_NAME =
  /^(?:i|i['’]\w+|it|he|she|we|you|they|this|that|there|here|what|who|the|an?|our|my|your|his|her|their|every\w*|no\w{0,5}thing|nobody|some\w+|each|all|no|ok|am|pm|please|always|never|today|tomorrow|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|may|june|july|august|september|october|november|december)$/i;

/** The proper names and identifiers in a text, as far as capitals and spelling show them. */
export function namesIn(text: string): string[] {
  const code = [...text.matchAll(CODE)].map(([, name]) => name ?? '');
  const tokens = text.replace(CODE, ' , ').replace(UNSPACED, ' , ').match(TOKEN) ?? [];
  return unique([...code, ...capitalizedNames(tokens), ...(text.match(JAPANESE_NAME) ?? [])]);
}

function capitalizedNames(tokens: readonly string[]): string[] {
  const names: string[] = [];
  for (let start = 0; start < tokens.length; start++) {
    const word = (position: number): string => (tokens[position] ?? '').replace(POSSESSIVE, '');
    const isPart = (position: number): boolean =>
      CAPITALIZED.test(word(position)) && !NO_NAME.test(word(position)) && !IDENTIFIER.test(word(position));
    if (IDENTIFIER.test(word(start)) && !NO_NAME.test(word(start))) names.push(word(start));
    if (!isPart(start)) continue;
    let end = start + 1;
    while (isPart(end) && !POSSESSIVE.test(tokens[end - 1] ?? '')) end++;
    const from = owesCapitalToPlace(tokens, start, end) ? start + 1 : start;
    if (from < end) names.push(tokens.slice(from, end).join(' ').replace(POSSESSIVE, ''));
    start = end - 1;
  }
  return names;
}

/** "Deploy with Ana" opens with a capital that names nothing; "Ana runs the wiki" and "Ana: …" do not. */
function owesCapitalToPlace(tokens: readonly string[], start: number, end: number): boolean {
  const opensSentence = start === 0 || /^[.!?:"“]$/.test(tokens[start - 1] ?? '');
  const isSubject = SINGULAR_VERB.test(tokens[end] ?? '') || POSSESSIVE.test(tokens[end - 1] ?? '');
  const isSpeaker = start === 0 && tokens[end] === ':';
  return opensSentence && !isSubject && !isSpeaker;
}
