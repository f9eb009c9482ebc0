import type { SessionHead } from '../capture/session.js';
import { compareText, groupBy } from '../collections.js';
import { type Field, fieldsOf } from '../notes/call-input.js';
import type { Citation } from '../notes/note.js';
import { toPhrase } from '../notes/tokens.js';
import type { CallView, EarlierCall } from '../notes/trigger-match.js';
import { type EventOf, type EvidenceEvent, isType } from '../sanitize/evidence.js';
import type { SessionEvidence } from '../sanitize/evidence-store.js';
import { wordsOf } from '../sanitize/sanitizer.js';
import { startOf } from '../text.js';

export const MAX_QUOTE = 300;
const RESULT_HEAD = 4000;
const CELL_EDGE = /[\n\t|,;'"()[\]{}]| {2}/;
const NAME = /^[\p{L}_.][\p{L}\p{N}_./-]{1,59}$/u;

/** A session as a dream reads it: only the events that can be evidence, with calls beside their results. */
export class Replay {
  readonly head: SessionHead;
  readonly events: readonly EvidenceEvent[];
  /** With those that are no evidence. For counting only. */
  readonly logged: readonly EvidenceEvent[];
  readonly calls: Call[] = [];

  constructor({ head, events }: SessionEvidence) {
    this.head = head;
    this.logged = events;
    this.events = events.filter((event) => event.type !== 'system' && !event.quarantined);
    // Some agents use a call id again in each turn, so the nth call of an id goes with its nth result.
    const results = groupBy(events.filter(isType('tool_result')), (result) => result.call);
    for (const request of events.filter(isType('tool_call'))) {
      const result = results.get(request.call)?.shift();
      if (!result || result.blocked || request.quarantined || result.quarantined) continue;
      this.calls.push(new Call(this, this.calls.length, request, result));
    }
  }

  get user(): string | undefined {
    return this.head.user;
  }

  /** Without a quote, it cites the event's words from their start. */
  cite(event: EvidenceEvent, quote = wordsOf(event), stance: Citation['stance'] = 'for'): Citation {
    const { user, session } = this.head;
    return { stance, user, session, event: event.id, quote: startOf(quote, MAX_QUOTE), at: event.at };
  }
}

/** A tool call that ran, with its result. */
export class Call implements CallView, EarlierCall {
  readonly tool: string;
  readonly failed: boolean;
  readonly at: string;
  readonly user: string | undefined;
  private readonly cached: { fields?: Field[]; words?: Set<string>; listed?: Map<string, string> } = {};

  constructor(
    readonly replay: Replay,
    /** Its place among the session's calls. */
    readonly index: number,
    readonly request: EventOf<'tool_call'>,
    readonly result: EventOf<'tool_result'>,
  ) {
    this.tool = request.tool;
    this.failed = result.error === true;
    this.at = result.at;
    this.user = replay.user;
  }

  get fields(): Field[] {
    this.cached.fields ??= withoutCaption(fieldsOf(this.request.input));
    return this.cached.fields;
  }

  /** The words of its input, in lower case. */
  get words(): ReadonlySet<string> {
    this.cached.words ??= new Set(this.fields.flatMap(({ tokens }) => tokens.words()));
    return this.cached.words;
  }

  /** The names that its result lists, as a cell or on a line of their own, and that its input did not hold. */
  get listed(): ReadonlyMap<string, string> {
    const cells = (): string[] =>
      this.result.text
        .slice(0, RESULT_HEAD)
        .split(CELL_EDGE)
        .map((cell) => cell.trim());
    const isNews = (cell: string): boolean => NAME.test(cell) && !this.words.has(cell.toLowerCase());
    this.cached.listed ??= new Map(
      (this.failed ? [] : cells().filter(isNews)).map((cell) => [cell.toLowerCase(), cell]),
    );
    return this.cached.listed;
  }

  get earlier(): Call[] {
    return this.replay.calls.slice(0, this.index);
  }

  hasPhrase(text: string): boolean {
    const phrase = toPhrase(text);
    return this.fields.some(({ tokens }) => tokens.find(phrase).length > 0);
  }

  isAfter(other: Call): boolean {
    return other.replay === this.replay ? this.index > other.index : this.at > other.at;
  }

  citeInput(stance?: Citation['stance']): Citation {
    return this.replay.cite(this.request, wordsOf(this.request), stance);
  }
}

/** In how many sessions these calls were made. */
export function sessionCount(items: readonly { readonly call: Call }[]): number {
  return new Set(items.map(({ call }) => call.replay)).size;
}

/** Each tool's calls, in event time. */
export function callsByTool(replays: readonly Replay[]): Map<string, Call[]> {
  const calls = replays.flatMap((replay) => replay.calls).sort((a, b) => compareText(a.at, b.at));
  return groupBy(calls, (call) => call.tool);
}

/** A shell tool's `description` is for people. It changes nothing that runs, so it is neither to blame nor a fix. */
function withoutCaption(fields: Field[]): Field[] {
  const isCommand = fields.some(({ path }) => path === 'command');
  return isCommand ? fields.filter(({ path }) => path !== 'description') : fields;
}
