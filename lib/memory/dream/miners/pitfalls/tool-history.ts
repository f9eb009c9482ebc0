import { Tokens } from '../../../notes/tokens.js';
import { ANY_WORD } from '../../../notes/trigger.js';
import type { Call } from '../../replay.js';

/** A call this short asks about one thing, such as a table or a folder. */
const MAX_WORDS_ABOUT_ONE_THING = 6;

/** What a tool's calls have shown of the world behind it. */
export interface ToolHistory {
  /** In event time. */
  readonly calls: readonly Call[];
  /** The calls that may hold this text, in event time: those with its first word. */
  callsWith(text: string): readonly Call[];
  /** Whether a result has listed this name, so that it exists somewhere. */
  isListed(name: string): boolean;
  /** The words of a call that name places: things that the tool has listed, and that were then asked about. */
  placesIn(call: Call): string[];
  /** The calls that list the places, if the words that have worked after this one are mostly places. */
  overviewsAfter(word: string): Call[];
}

export function historyOf(calls: readonly Call[]): ToolHistory {
  const listed = new Set(calls.flatMap((call) => [...call.listed.keys()]));
  const inquiries = calls.filter((call) => !call.failed && call.words.size <= MAX_WORDS_ABOUT_ONE_THING);
  const askedAbout = inquiries.flatMap((call) => [...call.words].filter((word) => listed.has(word)).slice(-1));
  const places = new Set(askedAbout);
  const overviews = calls.filter(
    (call) => [...call.listed.keys()].filter((name) => places.has(name)).length * 2 > places.size,
  );
  const leadsToPlaces = (word: string): boolean => {
    if (overviews.length === 0) return false;
    const followers = inquiries.flatMap(({ fields }) =>
      fields.flatMap(({ tokens }) => tokens.find([word]).map((at) => tokens.list[at + 1]?.text ?? '')),
    );
    return followers.filter((follower) => places.has(follower)).length * 2 > followers.length;
  };
  const byWord = new Map<string, Call[]>();
  for (const call of calls) {
    for (const word of call.words) {
      const holders = byWord.get(word) ?? [];
      holders.push(call);
      byWord.set(word, holders);
    }
  }
  return {
    calls,
    callsWith: (text) => {
      const [word] = new Tokens(text).words();
      return word === undefined || text.includes(ANY_WORD) ? calls : (byWord.get(word) ?? []);
    },
    overviewsAfter: (word) => (leadsToPlaces(word) ? overviews : []),
    isListed: (name) => listed.has(name.toLowerCase()),
    placesIn: (call) => [...call.words].filter((word) => places.has(word)),
  };
}
