import { canonicalJson } from '../../../json.js';
import { isoTime } from '../../../ports/clock.js';
import { readId } from '../../identity.js';
import type { LogEvent } from '../../log.js';
import { callName, type Named, nameEvents, nextName, resultName } from './naming.js';
import { withRefusal } from './refusals.js';
import type { Exchange, Span } from './span.js';
import type { ToolRun } from './tool-run.js';

/** The trace in which each name of a session was first said, as against repeated. */
export type FirstSaid = Map<string, string>;

interface Entry {
  event: LogEvent;
  readonly name: string;
  time?: number;
  /** The span whose output it is. */
  readonly by?: Span;
}

/** The events of one session in one trace, each once. Tell it the exchanges in order, and then the tools' runs. */
export class Story {
  private readonly entries = new Map<string, Entry>();
  private readonly renamed = new Map<string, string>();
  private readonly unrun = new Set<Entry>();

  constructor(
    private readonly trace: string,
    private readonly firstSaid: FirstSaid,
  ) {}

  /** @param reword Changes an event of the input that is met for the first time. It keeps its name. */
  tell(span: Span, { input, output, tokens, costUsd }: Exchange, reword: (event: LogEvent) => LogEvent): void {
    const named = nameEvents([...input, ...output]);
    const last = input.findLastIndex(({ type }) => type !== 'system');
    const newest = input[last]?.type === 'user' && output.length > 0 ? last : input.length;
    named.forEach((item, index) => {
      const name = this.nameOf(item, index >= newest);
      if (this.entries.has(name)) return;
      if (index < input.length) {
        this.add({ event: reword(item.event), name, time: span.start });
        return;
      }
      const durationMs = item.event.type === 'tool_result' ? undefined : durationOf(span);
      const usage = index === input.length ? { tokens, costUsd, durationMs } : {};
      this.add({ event: { ...item.event, ...usage }, name, time: span.end, by: span });
    });
  }

  /** Whether the span told anything. */
  run(span: Span, run: ToolRun): boolean {
    const asked = this.callOf(span, run);
    if (!asked && run.input === undefined && run.text === undefined && run.failure === undefined) return false;
    const entry = asked ?? this.addCall(span, run);
    this.unrun.delete(entry);
    this.hasten(entry, span.start);
    const name = resultName(entry.name);
    const told = this.entries.get(name)?.event;
    const seen = told?.type === 'tool_result' ? told : undefined;
    const text = run.text ?? seen?.text ?? run.failure;
    if (text === undefined || entry.event.type !== 'tool_call') return true;
    const error = run.failure === undefined ? seen?.error : true;
    const { call } = entry.event;
    const event: LogEvent = { ...seen, type: 'tool_result', call, text, error, durationMs: durationOf(span) };
    this.entries.set(name, { event, name, time: span.end });
    return true;
  }

  events(): LogEvent[] {
    return [...this.entries.values()]
      .map((entry) => ({ ...entry, time: entry.time && Math.floor(entry.time) }))
      .sort((a, b) => (a.time ?? 0) - (b.time ?? 0))
      .map(({ event, name, time }) => ({
        ...withRefusal(event),
        id: readId('otel', name),
        at: time === undefined ? undefined : isoTime(time),
      }));
  }

  /** An agent that sends little history makes a real repeat look like the first, which another trace has said. */
  private nameOf({ event, name }: Named, isNew: boolean): string {
    if (event.type === 'tool_result') return name.replace(/^\w+ \d+/, (call) => this.renamed.get(call) ?? call);
    if (!isNew || event.type === 'system' || this.renamed.has(name)) return this.renamed.get(name) ?? name;
    let free = name;
    while ((this.firstSaid.get(free) ?? this.trace) !== this.trace) free = nextName(free);
    this.firstSaid.set(free, this.trace);
    this.renamed.set(name, free);
    return free;
  }

  private add(entry: Entry): Entry {
    this.entries.set(entry.name, entry);
    if (entry.event.type === 'tool_call') this.unrun.add(entry);
    return entry;
  }

  private addCall(span: Span, { name: tool, call = span.id, input = null }: ToolRun): Entry {
    const event: LogEvent = { type: 'tool_call', call, tool, input };
    let name = callName(call);
    while (this.entries.has(name)) name = nextName(name);
    return this.add({ event, name, time: span.start });
  }

  /** A span without its call's id is matched by its tool, and then by its input. */
  private callOf(span: Span, run: ToolRun): Entry | undefined {
    const calls = [...this.unrun].flatMap((entry) =>
      entry.event.type === 'tool_call' ? [{ entry, ...entry.event }] : [],
    );
    const byId = calls.filter(({ call }) => call === run.call);
    const byTool = calls.filter(({ tool, call }) => tool === run.name && (!run.call || call.startsWith('call-')));
    const input = canonicalJson(run.input);
    const candidates = byId.length > 0 ? byId : byTool;
    // Of the calls that a model made before it the first is meant, and of those in a history the last.
    const made = candidates.filter(({ entry: { by } }) => by && (by.start ?? 0) <= (span.start ?? 0));
    const likely = made.length > 0 ? made : candidates.toReversed();
    return (likely.find((call) => canonicalJson(call.input) === input) ?? likely[0])?.entry;
  }

  /** A streamed call runs before its model's span ends, and one known only from history ran before that was sent. */
  private hasten(call: Entry, start: number | undefined): void {
    if (start === undefined || start >= (call.time ?? 0)) return;
    for (const entry of this.entries.values()) {
      const isEarlier = call.by ? entry.by === call.by : entry.time === call.time;
      if (isEarlier) entry.time = Math.min(start, entry.time ?? start);
      if (entry === call) return;
    }
  }
}

function durationOf({ start, end }: Span): number | undefined {
  return start === undefined || end === undefined ? undefined : Math.max(0, Math.round(end - start));
}
