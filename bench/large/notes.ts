import type { Citation, Note, NoteKind, NoteStatus } from '../../lib/memory/notes/note.js';
import { standingOf } from '../../lib/memory/notes/standing.js';
import { DAY, HOUR, isoTime } from '../../lib/memory/ports/clock.js';
import { hashKey } from '../../lib/memory/scope.js';
import { contentOf } from './content.js';
import { Dice } from './dice.js';

export const SPACE = 'large';
const SPAN_MS = 89 * DAY;
const USERS = 2000;

const KINDS: Record<NoteKind, number> = { fact: 47, preference: 17, episode: 27, procedure: 8, pitfall: 1 };
/** How a note's history ends, in thousandths. Quarantined notes come from the API, with their reviews. */
const FATES = { verified: 450, hypothesis: 470, superseded: 35, expired: 35, revoked: 7, disputed: 3 } as const;
const REASONS: Partial<Record<NoteStatus, string>> = {
  superseded: 'A later statement replaced it.',
  expired: 'It went unused.',
  revoked: 'It was wrong.',
  disputed: 'An outcome spoke against it.',
};

/** A note's versions, oldest first. */
export type History = readonly [Note, ...Note[]];

export function userName(dice: Dice): string {
  return `user-${String(1 + dice.below(USERS)).padStart(4, '0')}`;
}

function noteId(serial: number): string {
  return `n_${hashKey(SPACE, String(serial)).slice(0, 16)}`;
}

/** Notes from the oldest to the newest, spread evenly over the days before `now`. */
export function* histories(count: number, now: number, author: string): Generator<History> {
  const dice = new Dice(20_261_001);
  for (let serial = 0; serial < count; serial++) {
    const born = now - 6 * HOUR - Math.round(SPAN_MS * (1 - serial / count));
    const first = firstVersion(serial, born, author, dice);
    const versions: [Note, ...Note[]] = [first];
    const revise = (change: (last: Note, at: string) => Partial<Note>): void => {
      const last = versions.at(-1) as Note;
      const updatedAt = isoTime(born + versions.length * HOUR);
      versions.push({ ...last, ...change(last, updatedAt), version: last.version + 1, updatedAt });
    };
    const status = dice.weighted(FATES);
    if (status === 'verified' && dice.chance(15)) {
      for (let more = 1 + dice.below(4); more > 0; more--) revise((last, at) => supported(last, at, dice));
    } else if (status === 'verified') {
      versions[0] = { ...first, ...supported(first, first.createdAt, dice), reason: first.reason };
    } else if (status !== 'hypothesis') {
      const supersededBy = status === 'superseded' ? noteId((serial + 1) % count) : undefined;
      revise((_, at) => ({ status, supersededBy, validTo: supersededBy && at, reason: REASONS[status] }));
    }
    yield versions;
  }
}

function firstVersion(serial: number, born: number, author: string, dice: Dice): Note {
  const kind = dice.weighted(KINDS);
  const isShared = kind !== 'preference' && dice.chance(kind === 'pitfall' ? 90 : kind === 'episode' ? 10 : 51);
  const user = isShared ? undefined : userName(dice);
  const content = contentOf(kind, serial, dice);
  const at = isoTime(born);
  const support = { trust: kind === 'fact' || kind === 'preference' ? 'user' : 'outcome', sources: 1 } as const;
  const note = {
    ...content,
    ...support,
    id: noteId(serial),
    version: 1,
    space: SPACE,
    user,
    visibility: isShared ? 'space' : 'user',
    kind,
    evidence: [quoteOf({ ...content, user }, at, dice)],
    validFrom: at,
    supportedAt: at,
    createdAt: at,
    updatedAt: at,
    author,
    reason: 'Learned from a session.',
  } satisfies Partial<Note>;
  return { ...note, ...standingOf(note) };
}

function supported(note: Note, at: string, dice: Dice): Partial<Note> {
  const support = { sources: note.sources + 1, evidence: [...note.evidence, quoteOf(note, at, dice)] };
  return {
    ...support,
    ...standingOf({ ...note, ...support }),
    supportedAt: at,
    reason: 'Another session supports it.',
  };
}

function quoteOf({ text, user }: Pick<Note, 'text' | 'user'>, at: string, dice: Dice): Citation {
  return { stance: 'for', user, session: `chat-${dice.below(1e9).toString(36)}`, event: 'said', quote: text, at };
}
