import { chunks, unique } from '../../collections.js';
import { Attempts } from '../../inject/attempts.js';
import { isPassage, noteDocument } from '../../inject/documents.js';
import { changesIn } from '../../inject/withdrawals/read.js';
import { changesAbout } from '../../inject/withdrawals/search.js';
import type { Withdrawal } from '../../inject/withdrawals/withdrawal.js';
import type { Memory } from '../../memory.js';
import type { Citation, Note } from '../../notes/note.js';
import { audienceKey, type Scope } from '../../scope.js';
import { startOf } from '../../text.js';
import type { Replay } from '../replay.js';
import { MAX_QUOTE } from '../replay.js';

/** The terms of this many notes fit one search by name. */
const NOTES_A_SEARCH = 25;

/** A withdrawal, with who made it and where. */
export interface Spoken {
  readonly withdrawal: Withdrawal;
  readonly speaker?: string;
  readonly citation: Citation;
  /** When its session first arrived. */
  readonly receivedAt: string;
  /** Whether it was said after these words. */
  follows(support: Pick<Citation, 'at'> & Partial<Citation>): boolean;
}

export function freshRetractions(replay: Replay): Spoken[] {
  const changes = changesIn(replay.events);
  return replay.events.flatMap((event, place) =>
    (changes.get(event.id)?.withdraws ?? []).map(
      (withdrawal): Spoken => ({
        withdrawal,
        speaker: event.type === 'user' ? event.speaker : undefined,
        citation: replay.cite(event, withdrawal.quote, 'against'),
        receivedAt: replay.head.createdAt,
        follows: (support) => {
          if (support.at !== event.at || support.session !== replay.head.session) return support.at < event.at;
          // A log with no times gives all its events the same one. "Scratch that" can follow within one turn.
          const earlier = replay.events.findIndex(({ id }) => id === support.event);
          return earlier < place || (earlier === place && withdrawal.since !== undefined);
        },
      }),
    ),
  );
}

/** Those that the index holds about these notes. If it cannot be searched, retrieval still applies them later. */
export async function earlierRetractions(memory: Memory, scope: Scope, notes: readonly Note[]): Promise<Spoken[]> {
  const within = { audiences: [audienceKey(scope)] };
  const documents = notes.map((note) => noteDocument(scope.tenant, note));
  const found = await new Attempts(memory.logger).run('changes', () =>
    Promise.all(chunks(documents, NOTES_A_SEARCH).map((some) => changesAbout(memory.index, within, some))),
  );
  const passages = (found ?? [])
    .flat()
    .filter(isPassage)
    .filter(({ payload }) => payload.withdraws?.length);
  if (passages.length === 0) return [];
  const heads = await memory.sessions.getMany(unique(passages.map(({ payload }) => payload.sessionKey)));
  return passages.flatMap(({ at, payload: { sessionKey, sessionCreatedAt, event, speaker, withdraws = [] } }) => {
    const head = heads.find(({ value }) => value.key === sessionKey)?.value;
    // No note may quote a session that is gone, or one that was not to be kept.
    if (head?.createdAt !== sessionCreatedAt || head.skip) return [];
    const { user, session } = head;
    return withdraws.map(
      (withdrawal): Spoken => ({
        withdrawal,
        speaker,
        citation: { stance: 'against', user, session, event, quote: startOf(withdrawal.quote, MAX_QUOTE), at },
        receivedAt: sessionCreatedAt,
        follows: (support) => support.at < at,
      }),
    );
  });
}
