import { wordsOf } from '../../sanitize/sanitizer.js';
import type { Material } from '../claim.js';
import { gistOf } from '../likeness.js';
import { isCommon } from '../ownership.js';
import type { Replay } from '../replay.js';

const WORD = /[\p{L}\p{N}\p{M}_]+/gu;

/** Knows whose sessions hold each word. */
export class Vocabulary {
  private readonly users = new Map<string, Set<string | undefined>>();
  private readonly minUsers: number;

  constructor({ all, minUsers }: Pick<Material, 'all' | 'minUsers'>) {
    this.minUsers = minUsers;
    for (const replay of all) {
      for (const term of termsIn(replay)) this.users.set(term, (this.users.get(term) ?? new Set()).add(replay.user));
    }
  }

  /** Whether a word would show this user, or with no user the whole space, nothing of another's. */
  mayShow(term: string, user: string | undefined): boolean {
    const users = this.users.get(term);
    return (
      !users ||
      users.has(user) ||
      isCommon(
        [...users].map((each) => ({ user: each })),
        this.minUsers,
      )
    );
  }

  /** What a text has in common with other users' sessions. Each other word becomes "…". */
  common(text: string): string {
    return text.replace(WORD, (word) => (gistOf(word).every((term) => this.mayShow(term, undefined)) ? word : '…'));
  }
}

export function termsIn({ events }: Replay): Set<string> {
  return new Set(
    events.flatMap((event) =>
      gistOf(
        `${'tool' in event ? event.tool : ''} ${'speaker' in event ? (event.speaker ?? '') : ''} ${wordsOf(event)}`,
      ),
    ),
  );
}
