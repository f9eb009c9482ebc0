import { LRUCache } from 'lru-cache';
import { groupBy, uniqueBy } from '../../../collections.js';
import { hashKey } from '../../../scope.js';
import type { Log } from '../../log.js';
import { ancestry, type Labels, labelling } from './labels.js';
import { narrate, type Setting } from './narrate.js';
import { hasContent, type Span, type SpanReport } from './span.js';
import { type FirstSaid, Story } from './story.js';

const SESSIONS_REMEMBERED = 2000;
const AMBIGUOUS = 'a span names no user or space, and its trace names several';

interface Session {
  readonly firstSaid: FirstSaid;
  /** The ids of the events that it has had. */
  readonly given: Set<string | undefined>;
}

/** One session's share of a trace. */
export interface Share {
  /** Names the session. */
  readonly key: string;
  readonly labels: Labels & { readonly session: string };
  readonly trace: string;
  readonly spans: readonly Span[];
  readonly setting: Setting;
}

export function sharesOf(spans: readonly Span[], report: SpanReport): Share[] {
  const trace = uniqueBy(spans, ({ id }) => id).sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  const labelsOf = labelling(trace);
  const setting = { ...report, ancestorsOf: ancestry(trace), tools: trace.filter(({ tool }) => tool) };
  const placed = trace.filter(hasContent).flatMap((span) => {
    const labels = labelsOf(span);
    if (!labels) report.fault(AMBIGUOUS);
    return labels ? [{ span, labels: { ...labels, session: labels.session ?? span.trace } }] : [];
  });
  return [...groupBy(placed, ({ labels }) => hashKey(labels.space, labels.user, labels.session))].map(([key, own]) => {
    const [{ span, labels }] = own;
    return { key, labels, trace: span.trace, spans: own.map((each) => each.span), setting };
  });
}

/** Makes a log of each share. Give it a session's shares in the order of their times. */
export class TraceLogs {
  private readonly sessions = new LRUCache<string, Session>({ max: SESSIONS_REMEMBERED });

  /** @param firstSaid For a caller that remembers it longer than this object lives. */
  of({ key, labels, trace, spans, setting }: Share, firstSaid?: FirstSaid): Log {
    const session = this.sessions.get(key) ?? { firstSaid: new Map(), given: new Set() };
    this.sessions.set(key, session);
    const story = new Story(trace, firstSaid ?? session.firstSaid);
    narrate(story, spans, setting);
    const offset = session.given.size;
    const events = story.events().filter(({ id }) => !session.given.has(id));
    for (const { id } of events) session.given.add(id);
    return { ...labels, source: 'otel', offset, events };
  }
}

/** Earliest first. */
export function inTimeOrder<Trace extends { readonly spans: readonly Span[] }>(traces: Iterable<Trace>): Trace[] {
  const startOf = ({ spans }: Trace): number => spans.find(hasContent)?.start ?? 0;
  return [...traces].sort((a, b) => startOf(a) - startOf(b));
}
