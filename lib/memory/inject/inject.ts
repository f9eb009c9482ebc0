import { randomUUID } from 'node:crypto';
import { recordOfArms } from '../govern/rollout/arms.js';
import { stageOffers } from '../govern/rollout/stage-offers.js';
import type { Memory } from '../memory.js';
import type { NoteKind } from '../notes/note.js';
import type { Sanitized } from '../sanitize/evidence.js';
import { type Scope, sessionKey } from '../scope.js';
import type { Asking } from './asking.js';
import { type Choice, chooseHits, MIN_SCORE } from './choose-hits.js';
import type { MemoryDocument } from './documents.js';
import { explainInjection } from './explain/explain-injection.js';
import type { InjectedItem, Injection } from './injection.js';
import { withLessons } from './lessons.js';
import { offersOf } from './offers.js';
import { pack } from './pack.js';
import { queryOf } from './query.js';
import type { Ranked } from './rank.js';
import { WRAPPER_BYTES } from './render.js';
import { steeredBy } from './resume.js';
import { type Retrieved, retrieve } from './retrieve.js';
import { type ScratchpadLines, scratchpadLines } from './scratchpad-lines.js';
import type { Offered } from './uses.js';

export const DEFAULT_BUDGET_BYTES = 4096;
export const MAX_BUDGET_BYTES = 25_600;

/** Each search fetches a hit for every so many bytes of the budget, within these bounds. */
const BYTES_A_HIT = 64;
const MIN_DEPTH = 64;
const MAX_DEPTH = 500;
/** A long scratchpad leaves this share of the budget to memory, once it has had the bytes that resuming takes. */
const SHARE_BESIDE_SCRATCHPAD = 0.25;
const SCRATCHPAD_ASSURED_BYTES = 512;

export interface InjectRequest extends Scope, Asking {
  session?: string;
  task: string;
  /** The last turns of the conversation, oldest first. */
  recent?: string[];
  /** Ids of items that the agent has already seen. */
  exclude?: string[];
  /** The agent still has all that was said in `session`. */
  excludeSession?: boolean;
  budgetBytes: number;
  kinds?: (NoteKind | 'passage')[];
  /** An item must have all of them. */
  tags?: string[];
  asOf?: string;
  /** The name of one to put first. */
  scratchpad?: string;
}

export interface Draft {
  readonly injection: Injection;
  /** What to record once it is given. Absent when it offers and withholds nothing. */
  readonly offered?: Offered;
}

/**
 * The notes and passages that bear on a task, as text that fits the budget. It records nothing.
 * `foresee` is told early of the hits that will probably be checked against the table, and then of those that are.
 */
export async function draftInjection(
  memory: Memory,
  request: Sanitized<InjectRequest>,
  foresee?: (hits: readonly Ranked[]) => void,
): Promise<Draft> {
  const { tenant, space, user, exclude = [], budgetBytes } = request;
  const reader = { tenant, space, user, withTenant: true };
  const scratchpad =
    request.scratchpad === undefined ? undefined : await memory.scratchpads.get(reader, request.scratchpad);
  const { task, recent } = steeredBy(scratchpad, request.task, request.recent ?? []);
  const query = queryOf(task, recent, request.asOf ? Date.parse(request.asOf) : memory.clock.now());
  const hits = Math.max(MIN_DEPTH, Math.ceil(budgetBytes / BYTES_A_HIT));
  const depth = Math.min(MAX_DEPTH, hits + exclude.length);
  const isKnown = knownTo(request);
  const choose = (found: Retrieved): Choice => chooseHits(found, isKnown, budgetBytes);
  const [retrieved, policy] = await Promise.all([
    retrieve(memory, reader, query, request, depth, foresee && ((soFar) => foresee(choose(soFar).toCheck))),
    memory.spaces.policy(reader),
  ]);

  const { ranked, matches, degraded } = retrieved;
  const { toCheck, lessonIds, passedOver } = choose(retrieved);
  foresee?.(toCheck);
  const offers = await offersOf(memory.table, reader, request, toCheck);
  const lessons = offers.filter(({ item }) => lessonIds.has(item.id));
  const leading = scratchpad && scratchpadLines(scratchpad, roomForScratchpad(budgetBytes, offers.length > 0));
  const direct = offers.filter((offer) => !lessons.includes(offer));
  const staged = stageOffers(withLessons(direct, lessons, budgetBytes), request, policy);
  const packed = pack(staged.offers, budgetBytes, leading?.lines);
  const { context, items, withheld } = packed;
  // A note that would not have fitted is in neither side of its trial.
  const fitted = new Set([...items, ...withheld].map((item) => item.id));
  const arms = staged.arms.filter(({ note }) => fitted.has(note));
  const omitted = packed.omitted + passedOver;
  const id = randomUUID();
  const bytes = Buffer.byteLength(context);
  const injection: Injection = { id, context, bytes, items, omitted, degraded };
  if (request.scratchpad !== undefined) injection.scratchpad = fitOf(leading);
  if (request.explain) {
    const found = { query, matches, ranked, lessonIds, isKnown, minScore: MIN_SCORE };
    const workings = { ...found, ...packed, offers: staged.offers, policy };
    injection.explanation = await explainInjection(memory, request, workings, request.explain.showsHoldout);
  }
  if (items.length + arms.length === 0) return { injection };
  return { injection, offered: { id, type: 'injection', ...sourcesOf(items, toCheck), bytes, ...recordOfArms(arms) } };
}

function sourcesOf(items: readonly InjectedItem[], hits: readonly Ranked[]): Pick<Offered, 'notes' | 'passages'> {
  const given = new Set(items.map(({ id }) => id));
  return {
    notes: items.flatMap(({ source }) => ('note' in source ? { id: source.note, version: source.version } : [])),
    passages: hits.flatMap(({ document: { id, payload } }) =>
      payload.type === 'passage' && given.has(id) ? { sessionKey: payload.sessionKey, event: payload.event } : [],
    ),
  };
}

function roomForScratchpad(budgetBytes: number, hasMemory: boolean): number {
  const room = budgetBytes - WRAPPER_BYTES;
  const share = Math.max(SCRATCHPAD_ASSURED_BYTES, Math.floor(room * (1 - SHARE_BESIDE_SCRATCHPAD)));
  return hasMemory ? Math.min(room, share) : room;
}

function fitOf(scratchpad: ScratchpadLines | undefined): Injection['scratchpad'] {
  if (!scratchpad) return 'missing';
  if (!scratchpad.shortened) return 'whole';
  return scratchpad.lines.length > 0 ? 'shortened' : 'omitted';
}

/** The agent has what it excluded, and the turns of this session that it sent with the request. */
function knownTo(request: InjectRequest): (document: MemoryDocument) => boolean {
  const { session, task, recent = [], excludeSession = false } = request;
  const excluded = new Set(request.exclude);
  const present = session === undefined ? undefined : sessionKey({ ...request, session });
  const sent = new Set([task, ...recent].map((text) => text.trim()));
  return ({ id, payload, text }) =>
    payload.type === 'note'
      ? excluded.has(payload.note)
      : excluded.has(id) || (payload.sessionKey === present && (excludeSession || sent.has(text)));
}
