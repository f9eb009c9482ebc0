import { isRecord, nestsDeeperThan } from '../../json.js';
import type { Findings, FormatReader, LeaveOut } from '../formats/format.js';
import { FORMATS } from '../formats/index.js';
import { isMessage } from '../formats/messages/index.js';
import { placeOf } from '../formats/names.js';
import { isUnnamed } from '../formats/unnamed-session.js';
import { CAPTURE_LIMITS } from '../log.js';
import { checkedLog } from './checked-log.js';
import type { Fault, Finding, FoundLog, Value } from './finding.js';
import { type LeftOut, UNKNOWN_VALUE } from './left-out.js';
import { Lookahead } from './lookahead.js';
import { readMessagesLog } from './messages-log.js';
import { readOwnLog } from './own-log.js';
import { Owners } from './owners.js';
import { foreignFormatOf, isMessageFormat, isNearMiss, isOwnLog, OWN_FORMAT } from './recognise.js';

/** OTLP spends up to four levels on each one of an attribute's value, inside a dozen of its own. */
const DEEPEST_VALUE = 4 * CAPTURE_LIMITS.jsonDepth + 16;

/** Parts of a conversation that are no fields of a log. */
const BESIDE_MESSAGES = ['system', 'response', 'choices'];

/** Their values are single lines or spans, and what one says cannot be applied to its whole session. */
const WITHOUT_ENVELOPE = new Set(['claude-code', 'codex', 'otel']);
const UNREAD_ENVELOPE =
  '`sensitivity` and `space` are not read on a value of this format; send the values as the `messages` of a log that has them';

export interface Surroundings {
  /** What the rest of the command or the request has told. */
  readonly owners?: Owners;
  /** More input may follow, so the caller takes the logs that await their user, and settles them itself. */
  readonly isPartial?: boolean;
}

/** Turns the values of one file or request into logs, with one reader. */
export class Conversion {
  private readonly lookahead: Lookahead;
  private readonly counts = new Map<string, number>();
  private readonly found: Finding[] = [];
  private readonly ownerless: FoundLog[] = [];
  private readonly owners: Owners;
  private reader?: FormatReader;
  private array?: number;

  /** `session` is for input that names none. */
  constructor(
    private readonly forcedFormat?: string,
    private readonly session?: string,
    private readonly surroundings: Surroundings = {},
  ) {
    this.owners = surroundings.owners ?? new Owners();
    this.lookahead = new Lookahead(forcedFormat);
  }

  get format(): string | undefined {
    return this.lookahead.format;
  }

  get leftOut(): LeftOut {
    return Object.fromEntries(this.counts);
  }

  readonly leaveOut: LeaveOut = (what) => {
    this.counts.set(what, (this.counts.get(what) ?? 0) + 1);
  };

  /** Gives what is ready by now. A fault passes through, in its turn. */
  read(item: Value | Fault): Finding[] {
    const isTooDeep = 'value' in item && nestsDeeperThan(item.value, DEEPEST_VALUE);
    const reason = `JSON may nest at most ${CAPTURE_LIMITS.jsonDepth} deep`;
    for (const next of this.lookahead.add(isTooDeep ? { line: item.line, reason } : item)) this.convert(next);
    return this.found.splice(0);
  }

  end(): Finding[] {
    for (const next of this.lookahead.end()) this.convert(next);
    this.reader?.end();
    return [...this.ownerless.splice(0).map((found) => this.owners.settle(found)), ...this.found.splice(0)];
  }

  private convert(item: Value | Fault): void {
    if (!('value' in item)) this.found.push(item);
    else if (carriesMessages(item.value) && (this.format === OWN_FORMAT || isOwnLog(item.value))) {
      this.convertMessages(item, item.value);
    } else this.convertValue(item);
  }

  private convertValue(item: Value): void {
    const { format, forcedFormat, found } = this;
    const { value, line } = item;
    const foreign = format && !forcedFormat && foreignFormatOf(value, format);
    if (foreign) {
      const reason = `is in the ${foreign} format, and this input began as ${format}; keep each format apart`;
      found.push({ line, reason });
    } else if (format === OWN_FORMAT || (!format && isNearMiss(value))) {
      found.push(readOwnLog(item, this.session, this.leaveOut));
    } else if (
      WITHOUT_ENVELOPE.has(format ?? '') &&
      ['sensitivity', 'space'].some((field) => placeOf(value).has(field))
    ) {
      found.push({ line, reason: UNREAD_ENVELOPE });
    } else if (format) this.readerFor(item).read(value, line);
    else this.leaveOut(UNKNOWN_VALUE);
  }

  private convertMessages(item: Value, { messages, ...fields }: Record<string, unknown>): void {
    const head = readOwnLog({ ...item, value: { ...fields, events: [] } }, this.session, this.leaveOut);
    if (!('log' in head)) return void this.found.push(head);
    for (const field of BESIDE_MESSAGES) if (fields[field]) this.leaveOut(`\`${field}\` beside \`messages\``);
    const hasDefaultUser = this.owners.hasDefault || head.log.user !== undefined;
    // The log names the session, so its messages wait for nothing.
    const surroundings = { owners: new Owners(hasDefaultUser), isPartial: true };
    const inner = new Conversion(
      this.forcedFormat === OWN_FORMAT ? undefined : this.forcedFormat,
      undefined,
      surroundings,
    );
    for (const finding of readMessagesLog(head, messages, inner, hasDefaultUser)) this.found.push(finding);
    for (const [what, count] of inner.counts) this.counts.set(what, (this.counts.get(what) ?? 0) + count);
  }

  /** Each array of bare messages is a conversation of its own. */
  private readerFor({ value, array }: Value): FormatReader {
    if (array !== this.array && isMessageFormat(this.format) && isMessage(value)) {
      this.reader?.end();
      this.reader = undefined;
    }
    this.array = array;
    this.reader ??= FORMATS.find(({ name }) => name === this.format)?.open(this.findings());
    if (!this.reader) throw new Error(`There is no format named ${this.format}.`);
    return this.reader;
  }

  private findings(): Findings {
    const findings: Findings = {
      leaveOut: this.leaveOut,
      fault: (reason, line) => this.found.push({ line, reason }),
      hasDefaultUser: this.owners.hasDefault,
      log: (made, line, awaited) => {
        const session = isUnnamed(made.session) ? (this.session ?? made.session) : made.session;
        const log = checkedLog({ ...made, session }, line, findings);
        const isRenamed = session !== made.session;
        const awaits = isRenamed && awaited === 'session' ? undefined : awaited;
        if (log) this.place({ line, sent: log, log, ...(awaits && { awaits }) }, isRenamed);
      },
    };
    return findings;
  }

  private place(given: FoundLog, isRenamed: boolean): void {
    const placed = this.owners.place(given);
    // A default session may gather many people's conversations, so sharing it does not make a turn another user's.
    const found = isRenamed && given.log.events.some(({ type }) => type === 'user') ? given : placed;
    if ('log' in found && found.awaits === 'user' && !this.surroundings.isPartial) this.ownerless.push(found);
    else this.found.push(found);
  }
}

function carriesMessages(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && (value.events ?? null) === null && (value.messages ?? null) !== null;
}
