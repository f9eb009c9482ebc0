import { hasContent, type Span } from './span.js';

/** The JavaScript SDK knows a span's start only to the millisecond. */
const SLACK_MS = 1;

export type Period = Pick<Span, 'start' | 'end'>;

/**
 * The span that ends, and so is exported, after the others. The true root may be in a process that sends Somni nothing,
 * so one whose parent is remote will do, unless it is only a service that the agent called on its way.
 */
export function rootOf(spans: readonly Span[]): Span | undefined {
  return (
    spans.find(({ parent }) => parent === undefined) ?? spans.find((span) => span.remoteParent && covers(span, spans))
  );
}

export function covers({ start = 0, end = 0 }: Period, spans: readonly Span[]): boolean {
  return spans.filter(hasContent).every((span) => (span.start ?? 0) >= start && (span.end ?? 0) <= end + SLACK_MS);
}
