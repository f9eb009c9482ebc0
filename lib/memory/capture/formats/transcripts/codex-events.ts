import { canonicalJson } from '../../../json.js';
import { hashKey } from '../../../scope.js';
import type { LogEvent } from '../../log.js';
import type { SessionLogs } from './session-logs.js';

/** A rollout tells most things twice: as the items that the model sees, and as the events that the screen shows. */
export type Channel = 'model' | 'screen';

export interface Origin {
  readonly channel: Channel;
  readonly line: number;
  readonly at: string | undefined;
}

/** Keeps each event of a Codex session once, and gives each model call's tokens to its first event. */
export class CodexEvents {
  /** How often the model's channel has told a thing, less how often the screen's has. */
  private readonly leads = new Map<string, number>();
  private firstOfAnswer?: LogEvent;
  private isAnswering = false;
  private earlyTokens?: number;

  constructor(readonly logs: SessionLogs) {}

  /** Whether the other channel has yet to tell this. A real repeat comes twice in each. */
  isNews(channel: Channel, ...what: string[]): boolean {
    const key = hashKey(...what);
    const step = channel === 'model' ? 1 : -1;
    const lead = (this.leads.get(key) ?? 0) + step;
    if (lead === 0) this.leads.delete(key);
    else this.leads.set(key, lead);
    return lead * step > 0;
  }

  /** Gives back the events that were new, as they are held. */
  add(events: readonly LogEvent[], { channel, line, at }: Origin): LogEvent[] {
    const isNews = (event: LogEvent): boolean => this.isNews(channel, event.type, essenceOf(event));
    // A search's result has no id in common with its twin, so it goes the way of its call.
    const [first] = events;
    const isSearch = first?.type === 'tool_call' && first.tool === 'web_search';
    const news = isSearch ? (isNews(first) ? events : []) : events.filter(isNews);
    return news.flatMap((event) => this.hold({ ...event, at }, line));
  }

  /** Some versions write the count before the items of its call, and some after. */
  count(tokens: number): void {
    if (this.firstOfAnswer && this.firstOfAnswer.tokens === undefined) this.firstOfAnswer.tokens = tokens;
    else this.earlyTokens = (this.earlyTokens ?? 0) + tokens;
  }

  end(): void {
    const { firstOfAnswer: last, earlyTokens } = this;
    if (last && earlyTokens) last.tokens = (last.tokens ?? 0) + earlyTokens;
    this.logs.send();
  }

  private hold(event: LogEvent, line: number): LogEvent[] {
    const isByModel = event.type === 'assistant' || event.type === 'plan' || event.type === 'tool_call';
    const opensAnswer = isByModel && !this.isAnswering;
    this.isAnswering = isByModel;
    if (!opensAnswer) return this.logs.add([event], line);
    this.logs.sendIfFull();
    const held = this.logs.add([{ ...event, tokens: this.earlyTokens }], line);
    [this.firstOfAnswer] = held;
    this.earlyTokens = undefined;
    return held;
  }
}

function essenceOf(event: LogEvent): string {
  if (event.type === 'tool_call' && event.tool === 'web_search') return canonicalJson(event.input);
  return 'call' in event ? event.call : (event.text ?? '').replace(/\s+/g, '');
}
