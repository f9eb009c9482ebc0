import { eventCount, hasPassages, newSessionHead, type SessionHead } from '../../capture/session.js';
import { unique } from '../../collections.js';
import { canonicalJson } from '../../json.js';
import type { Row, Write } from '../../ports/table.js';
import { type EvidenceEvent, isType } from '../../sanitize/evidence.js';
import { quarantineReason, triage } from '../../sanitize/triage.js';
import { hashKey, sessionKey } from '../../scope.js';
import { outboxWrite } from '../../storage/outbox.js';
import { retryOnConflict } from '../../storage/retry.js';
import { writeInSteps } from '../../storage/rows.js';
import { Erasures } from './erased.js';
import { joinParts, stagePart } from './import-parts.js';
import type { Importer } from './kind.js';
import { type EventPart, type EventRecord, eventsFrom } from './records/events.js';
import { type SessionRecord, sessionRecordOf, withState } from './records/sessions.js';
import type { Fate } from './report.js';
import { Staging } from './staging.js';

/** Until its last record, a session is in no queue and no index, and says why. A log that arrives ends that. */
const UNFINISHED = 'Its import is not finished. Run the import again.';

export type SessionPiece = EventRecord | EventPart | SessionRecord;

type Head = Pick<Row<SessionHead>, 'value' | 'stamp'>;

/** Takes some of one session's records, in their order. Only a session that an import began is ever added to. */
export async function importSession(
  importer: Importer,
  pieces: readonly [SessionPiece, ...SessionPiece[]],
): Promise<Fate[]> {
  const { memory, ref, source } = importer;
  const { user, session } = pieces[0];
  const erasures = new Erasures(new Staging(memory.table), ref, source);
  await erasures.load([{ user, session }]);
  return retryOnConflict(async () => {
    const name = { ...ref, user, session };
    const key = sessionKey(name);
    const bare = { ...newSessionHead(name, key, timeOf(pieces[0])), failing: 0, failure: UNFINISHED };
    const arrival = new Arrival(importer, bare, await memory.sessions.get(key));
    const fates: Fate[] = [];
    for (const piece of pieces) {
      const isErased = erasures.covers({ user, session, at: timeOf(piece) });
      fates.push(isErased ? 'erased' : await arrival.take(piece));
    }
    await arrival.save();
    return fates;
  });
}

function timeOf(piece: SessionPiece): string {
  if (piece.type === 'session') return piece.head.createdAt;
  return piece.type === 'event' ? piece.event.place.receivedAt : piece.receivedAt;
}

class Arrival {
  private added: EvidenceEvent[] = [];
  private loaded: EvidenceEvent[] = [];
  private hasDiffered = false;

  constructor(
    private readonly importer: Importer,
    private readonly bare: SessionHead,
    private row: Head | undefined,
  ) {}

  private get head(): SessionHead {
    return this.row?.value ?? this.bare;
  }

  private get events(): number {
    return eventCount(this.head) + this.added.length;
  }

  async take(piece: SessionPiece): Promise<Fate> {
    const fate = await (piece.type === 'session' ? this.finish(piece) : this.takeEvent(piece));
    this.hasDiffered ||= fate === 'conflict';
    return fate;
  }

  /** Commits the events taken so far. */
  async save(): Promise<void> {
    if (this.added.length > 0) await this.commit(await this.withAdded());
  }

  private async takeEvent(piece: EventRecord | EventPart): Promise<Fate> {
    const { memory, sanitizer } = this.importer;
    const sequence = piece.type === 'event' ? piece.event.place.sequence : piece.sequence;
    if (sequence < this.events)
      return isAmong(piece, await this.stored(sequence), this.importer) ? 'unchanged' : 'conflict';
    if (this.head.failure !== UNFINISHED || this.hasDiffered) return 'conflict';
    if (sequence > this.events) return 'incomplete';
    if (piece.type === 'event-part' && piece.part < piece.of) {
      if (!this.row) await this.commit(this.bare);
      await stagePart(memory, this.bare.key, piece);
      return 'added';
    }
    const event = piece.type === 'event' ? piece.event : await joinParts(memory, this.bare.key, piece);
    if (!event) return 'incomplete';
    const masked = sanitizer.stored(event);
    this.added.push(masked);
    return canonicalJson(masked) === canonicalJson(event) ? 'added' : 'masked';
  }

  private async finish(sent: SessionRecord): Promise<Fate> {
    const { memory, sanitizer } = this.importer;
    const { tags, tools, source } = sent.head;
    const labels = {
      tags: sanitizer.tags(tags),
      tools: sanitizer.tags(tools),
      source: source && sanitizer.text(source),
    };
    const record = { ...sent, head: { ...sent.head, ...labels } };
    if (this.head.failure !== UNFINISHED) {
      const stored = sessionRecordOf(this.head);
      const asStored = {
        ...record,
        head: { ...record.head, quarantine: sent.head.quarantine ?? stored.head.quarantine },
      };
      return [sent, asStored].some((each) => canonicalJson(each) === canonicalJson(stored)) ? 'unchanged' : 'conflict';
    }
    if (this.hasDiffered || record.events < this.events) return 'conflict';
    if (record.events > this.events) return 'incomplete';

    const { head: filled, events } = await memory.evidence.read(await this.withAdded());
    const state = withState(filled, record);
    const indexed = hasPassages(state) ? events.length : 0;
    const head = { ...state, indexed, quarantine: state.quarantine ?? quarantineReason(events) };
    const called = unique(events.filter(isType('tool_call')).map(({ tool }) => tool));
    if (!this.row) await this.commit(this.bare);
    await writeInSteps(
      memory.table,
      called.map((tool) => memory.sessions.callingWrite(head, tool)),
    );
    const entry = { type: 'evidence', sessionKey: head.key, from: 0, to: indexed } as const;
    await this.commit(head, [
      ...(head.skip ? [] : (await triage(memory.table, head, events)).writes),
      ...(indexed > 0 ? [outboxWrite(entry, memory.clock.now())] : []),
    ]);
    return canonicalJson(record) === canonicalJson(sent) ? 'added' : 'masked';
  }

  /** Stores the events taken so far as one blob, and gives the head that counts them. */
  private async withAdded(): Promise<SessionHead> {
    if (this.added.length === 0) return this.head;
    // The head goes first, so that an erasure finds the blob whenever this stops.
    if (!this.row) await this.commit(this.bare);
    // Named by its content, so that a second attempt leaves no second copy.
    const name = hashKey(JSON.stringify(this.added));
    const segment = await this.importer.memory.evidence.write(this.bare.key, this.added, name);
    return { ...this.head, segments: [...this.head.segments, segment] };
  }

  private async commit(head: SessionHead, alongside: readonly Write[] = []): Promise<void> {
    const { table, sessions } = this.importer.memory;
    const stamp = await table.transact([
      ...sessions.writes(this.row as Row<SessionHead> | undefined, head),
      ...alongside,
    ]);
    if (eventCount(head) > eventCount(this.head)) this.added = [];
    this.row = { value: head, stamp };
  }

  private async stored(sequence: number): Promise<EvidenceEvent | undefined> {
    if (sequence >= eventCount(this.head)) return this.added[sequence - eventCount(this.head)];
    const among = (): EvidenceEvent | undefined => this.loaded[sequence - (this.loaded[0]?.place.sequence ?? 0)];
    if (!among()) this.loaded = await eventsFrom(this.importer.memory, this.head, sequence);
    return among();
  }
}

function isAmong(piece: EventRecord | EventPart, stored: EvidenceEvent | undefined, { sanitizer }: Importer): boolean {
  if (!stored) return false;
  if (piece.type === 'event-part') return JSON.stringify(stored).includes(piece.json);
  const json = canonicalJson(stored);
  return canonicalJson(piece.event) === json || canonicalJson(sanitizer.stored(piece.event)) === json;
}
