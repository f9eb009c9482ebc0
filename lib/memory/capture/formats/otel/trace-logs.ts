import { LRUCache } from 'lru-cache';
import { groupBy, uniqueBy } from '../../../collections.js';
import { hashKey } from '../../../scope.js';
import type { Log } from '../../log.js';
import { ancestry, type Labels, labelling } from './labels.js';
import { narrate } from './narrate.js';
import { hasContent, type Span, type SpanReport } from './span.js';
import { type FirstSaid, Story } from './story.js';

const SESSIONS_REMEMBERED = 2000;
const AMBIGUOUS = 'a span names no user or space, and its trace names several';

/** Turns traces into logs, one for each session of a trace. Give it a session's traces in the order of their times. */
export class TraceLogs {
  private readonly sessions = new LRUCache<string, { firstSaid: FirstSaid; given: Set<string | undefined> }>({
    max: SESSIONS_REMEMBERED,
  });

  of(spans: readonly Span[], report: SpanReport): Log[] {
    const trace = uniqueBy(spans, ({ id }) => id).sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
    const labelsOf = labelling(trace);
    const ancestorsOf = ancestry(trace);
    const placed = trace.filter(hasContent).flatMap((span): { span: Span; labels: Labels }[] => {
      const labels = labelsOf(span);
      if (!labels) report.fault(AMBIGUOUS);
      return labels ? [{ span, labels }] : [];
    });
    const groups = groupBy(placed, ({ span, labels }) =>
      hashKey(labels.space, labels.user, labels.session ?? span.trace),
    );
    return [...groups].map(([key, own]) => {
      const [{ span, labels }] = own;
      const { firstSaid, given } = this.sessions.get(key) ?? { firstSaid: new Map(), given: new Set() };
      this.sessions.set(key, { firstSaid, given });
      const story = new Story(span.trace, firstSaid);
      const ownSpans = own.map((each) => each.span);
      narrate(story, ownSpans, { ancestorsOf, tools: trace.filter(({ tool }) => tool), ...report });
      const offset = given.size;
      const events = story.events().filter(({ id }) => !given.has(id));
      for (const { id } of events) given.add(id);
      return { ...labels, session: labels.session ?? span.trace, source: 'otel', offset, events };
    });
  }
}

/** Earliest first. */
export function inTimeOrder<Trace extends { readonly spans: readonly Span[] }>(traces: Iterable<Trace>): Trace[] {
  const startOf = ({ spans }: Trace): number => spans.find(hasContent)?.start ?? 0;
  return [...traces].sort((a, b) => startOf(a) - startOf(b));
}
