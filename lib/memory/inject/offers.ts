import { hasPassages, type SessionHead } from '../capture/session.js';
import { sessionHeadKey } from '../capture/session-store.js';
import { isDefined, uniqueBy } from '../collections.js';
import { isHighRisk } from '../govern/rollout/risk.js';
import { keptKey } from '../notes/kept.js';
import { isLive, type Note, seenFrom } from '../notes/note.js';
import { matchesFilter, type NoteReach, NoteStore, noteHeadKey } from '../notes/note-store.js';
import { type OutdatedMark, outdatedKey } from '../notes/outdated.js';
import type { Key, Table } from '../ports/table.js';
import { nameOfKey } from '../storage/rows.js';
import { noteAsOf } from './as-of.js';
import { counterexampleOf } from './counterexample.js';
import { type NotePayload, type PassagePayload, textOfNote } from './documents.js';
import type { InjectedItem } from './injection.js';
import type { ItemFilter } from './item-filter.js';
import { type Ranked, weightOf } from './rank.js';
import { canBeWithdrawn } from './withdrawals/of-notes.js';
import { decisionKeys, hasLost, isOutdated, type KeptAt, withdrawnAt } from './withdrawals/overruled.js';

/** An item that the reader may be given now. */
export interface Offer {
  readonly item: InjectedItem;
  readonly note?: Note;
  readonly said?: Pick<PassagePayload, 'role' | 'speaker'>;
  /** Those that a passage's session called. */
  readonly tools?: readonly string[];
  /** The holdout keeps it from this session. */
  readonly withheld?: boolean;
}

/**
 * Checks what the index found against the table: the index may lag, and is not trusted with rights.
 * It takes one read, and more only for the past. The offers come best first.
 */
export async function offersOf(
  table: Table,
  reach: NoteReach,
  filter: ItemFilter,
  ranked: readonly Ranked[],
): Promise<Offer[]> {
  if (ranked.length === 0) return [];
  const keys = ranked.map((hit) => ownKeys(reach.tenant, hit));
  const decisions = ranked.flatMap((hit) => decisionKeys(reach.tenant, hit));
  const rows = await table.get(uniqueBy([...keys.flat(), ...decisions], nameOfKey));
  const values = new Map(rows.filter(isDefined).map((row) => [nameOfKey(row), row.value]));
  const keptAt: KeptAt = ({ payload }) =>
    payload.type === 'note'
      ? (values.get(nameOfKey(keptKey(reach.tenant, payload.note))) as string | undefined)
      : undefined;
  const checked = await Promise.all(
    ranked.map(async (hit, position) => {
      const [head, mark] = (keys[position] ?? []).map((key) => values.get(nameOfKey(key)));
      const { payload } = hit.document;
      if (head === undefined) return undefined;
      if (payload.type === 'passage') {
        const isMarked = mark !== undefined && (await wasWithdrawn(table, reach, mark as OutdatedMark, filter.asOf));
        return passageOffer(hit, payload, head as SessionHead, reach, isMarked || isOutdated(hit, keptAt));
      }
      const note = filter.asOf ? await noteAsOf(table, reach.tenant, head as Note, filter.asOf) : (head as Note);
      return note && !isWithheld(hit, note, keptAt) ? noteOffer(hit, payload, note, reach, filter) : undefined;
    }),
  );
  const refused = new Set(ranked.filter((_, position) => !checked[position]).map(({ document }) => document.id));
  return checked
    .filter((_, position) => !refused.has(ranked[position]?.via ?? ''))
    .filter(isDefined)
    .sort((a, b) => b.item.score - a.item.score);
}

/** The rows that `offersOf` reads. */
export function keysToCheck(tenant: string, ranked: readonly Ranked[]): Key[] {
  return ranked.flatMap((hit) => [...ownKeys(tenant, hit), ...decisionKeys(tenant, hit)]);
}

function ownKeys(tenant: string, { document: { payload } }: Ranked): Key[] {
  return payload.type === 'note'
    ? [noteHeadKey(tenant, payload.note)]
    : [sessionHeadKey(payload.sessionKey), outdatedKey(payload.sessionKey, payload.event)];
}

async function wasWithdrawn(table: Table, reach: NoteReach, mark: OutdatedMark, asOf?: string): Promise<boolean> {
  if (asOf === undefined) return true;
  const note = (await new NoteStore(table).get(reach.tenant, mark.note))?.value;
  // A reviewer revokes what should never have been believed.
  return !note?.validTo || note.status === 'revoked' || note.validTo <= asOf;
}

function isWithheld(hit: Ranked, note: Note, keptAt: KeptAt): boolean {
  if (note.pinned || !canBeWithdrawn(note)) return false;
  return (
    note.supportedAt < (withdrawnAt(hit, keptAt) ?? '') || (hasLost(hit, keptAt) && note.supportedAt <= hit.document.at)
  );
}

function mayRead(reach: NoteReach, owner: { space: string; user?: string }): boolean {
  return owner.space === reach.space && (reach.everyUser || owner.user === undefined || owner.user === reach.user);
}

function noteOffer(
  hit: Ranked,
  indexed: NotePayload,
  note: Note,
  reach: NoteReach,
  { kinds, tags }: ItemFilter,
): Offer | undefined {
  const passes = matchesFilter(note, { tags }) && (kinds?.includes(note.kind) ?? true);
  const isReadable = note.visibility === 'tenant' || mayRead(reach, note);
  if (!isLive(note) || !isReadable || !passes) return undefined;
  const { id, kind, version, supportedAt: at } = note;
  const text = textOfNote(note) + counterexampleOf(seenFrom(reach.space, note), reach.user);
  const score = Math.min(1, hit.score * (weightOf(note.confidence) / weightOf(indexed.confidence)));
  const standing = note.status === 'verified' ? 'verified' : 'unconfirmed';
  const item = { id, kind, text, score, at, standing, source: { note: id, version } } as const;
  return { note, item: isHighRisk(note) ? { ...item, confirm: true } : item };
}

function passageOffer(
  { document: { id, text, at }, score }: Ranked,
  passage: PassagePayload,
  head: SessionHead,
  reach: NoteReach,
  isMarked: boolean,
): Offer | undefined {
  const isSameSession = head.tenant === reach.tenant && head.createdAt === passage.sessionCreatedAt;
  if (!isSameSession || !mayRead(reach, head) || !hasPassages(head)) return undefined;
  const standing = isMarked || head.denied.includes(passage.event) ? 'outdated' : 'said';
  const source = { session: head.session, event: passage.event };
  return { said: passage, tools: head.tools, item: { id, kind: 'passage', text, score, at, standing, source } };
}
