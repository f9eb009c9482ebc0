import { entityTerm, type MemoryDocument, neighbourId } from '../documents.js';
import type { Match } from '../match.js';
import type { Offer } from '../offers.js';
import type { Query } from '../query.js';
import { asksSomething, type Ranked } from '../rank.js';
import { indexTermsOf } from '../text/terms.js';
import { spellerOf } from './shared-words.js';

const WORDS_SHOWN = 6;

/** Says why retrieval ranked a document, from the matches that it was ranked by. */
export class Reasons {
  private readonly matches: ReadonlyMap<string, Match>;
  private readonly inTask: ReturnType<typeof spellerOf>;
  private readonly inRecentTurns: ReturnType<typeof spellerOf>;

  constructor(
    private readonly query: Query,
    matches: readonly Match[],
    private readonly similarityFloor: number,
  ) {
    this.matches = new Map(matches.map((match) => [match.document.id, match]));
    this.inTask = spellerOf(query.task);
    this.inRecentTurns = spellerOf(query.lately);
  }

  of({ document, via, effects = [] }: Ranked): string[] {
    if (via !== undefined) return ['Linked by an entity to another item.'];
    const match = this.matches.get(document.id);
    return sentences(
      ...(match ? [...this.words(document), ...this.signs(match), this.surroundings(match)] : []),
      effects.some(({ by }) => by.id === document.id) && 'Takes back or changes something said earlier.',
      document.payload.type === 'note' && document.payload.demoted && 'Ranks lower, as it has long gone unused.',
    );
  }

  private words({ terms, text }: MemoryDocument): string[] {
    const asked = [...this.query.terms.keys()];
    // The index also files a turn under its speaker's name.
    const written = new Set(indexTermsOf(text));
    const shared = asked.filter((term) => written.has(term));
    const ofTask = this.inTask(new Set(shared));
    const ofRecent = this.inRecentTurns(new Set(shared.filter((term) => this.inTask(new Set([term])).length === 0)));
    const filed = new Set(asked.filter((term) => !written.has(term) && terms.includes(entityTerm(term))));
    const [named, namedLately] = [this.inTask(filed), this.inRecentTurns(filed)];
    return sentences(
      ofTask.length > 0 && `Shares ${theWords(ofTask)} with the task.`,
      ofRecent.length > 0 && `Shares ${theWords(ofRecent)} with the recent turns.`,
      named.length > 0
        ? `Is about ${listed(named)}, which the task names.`
        : namedLately.length > 0 && `Is about ${listed(namedLately)}, which the recent turns name.`,
    );
  }

  private signs({ similarity = 0, meaning = 0, timely, byNamedSpeaker }: Match): string[] {
    const closeness = similarity >= this.similarityFloor ? 'Close' : 'Somewhat close';
    return sentences(
      meaning > 0 && `${closeness} in meaning (${similarity.toFixed(2)}).`,
      timely && 'From a day that the task names.',
      byNamedSpeaker && 'Said by someone whom the task names.',
    );
  }

  private surroundings({ document, relevant }: Match): string | false {
    const [before, after] = [-1, 1].map((distance) => this.matches.get(neighbourId(document.id, distance) ?? ''));
    if (before?.relevant && asksSomething(before)) return 'Answers a question that matches.';
    return !relevant && Boolean(before?.relevant || after?.relevant) && 'Stands next to a turn that matches.';
  }
}

export function lessonReason({ note }: Offer): string {
  return `Similar tasks called ${note?.trigger?.tool}, where this went wrong.`;
}

/** What the table adds to the reasons of the index. */
export function standingReasons({ item: { standing } }: Offer): string[] {
  return sentences(
    standing === 'verified' && 'Verified notes have the first claim on the budget.',
    standing === 'outdated' && 'No longer holds, so it is marked as outdated.',
  );
}

function sentences(...candidates: (string | false | undefined)[]): string[] {
  return candidates.filter((candidate) => typeof candidate === 'string');
}

function theWords(words: readonly string[]): string {
  return `the ${words.length === 1 ? 'word' : 'words'} ${listed(words)}`;
}

function listed(words: readonly string[]): string {
  const shown = words.slice(0, WORDS_SHOWN).map((word) => `“${word}”`);
  const more = words.length - shown.length;
  return new Intl.ListFormat('en-GB').format(more > 0 ? [...shown, `${more} more`] : shown);
}
