import type { Findings, Format, FormatReader } from './format.js';
import { holdsSpans } from './otel/containers.js';
import { rootOf } from './otel/root.js';
import { hasContent, type Span, spansIn } from './otel/span.js';
import { inTimeOrder, sharesOf, TraceLogs } from './otel/trace-logs.js';
import { fieldsIn } from './values.js';

/** How much of a file waits for the rest of its traces, in characters of JSON. */
const MOST_HELD = 48 * 1024 * 1024;
/** The collector can write every signal to one file. */
const OTHER_SIGNALS = ['resourceLogs', 'resourceMetrics'];
const UNOWNED = "a trace has no root span yet and names no user, while the file's other traces name theirs";

interface Trace {
  readonly spans: Span[];
  readonly line: number;
  size: number;
}

/** OpenTelemetry spans, flat or in OTLP, by the GenAI conventions, OpenInference's or the Vercel AI SDK's. */
export const otel: Format = {
  name: 'otel',
  recognises: holdsSpans,
  open: (findings) => new SpanReader(findings),
};

/** Spans come in any order, so a trace is read when the file ends, or when too much is held. */
export class SpanReader implements FormatReader {
  private readonly traces = new Map<string, Trace>();
  private readonly logs = new TraceLogs();
  private held = 0;
  private namesUsers = false;

  constructor(
    private readonly findings: Findings,
    private readonly mostHeld = MOST_HELD,
  ) {}

  read(value: unknown, line: number): void {
    const { leaveOut, fault } = this.findings;
    if (OTHER_SIGNALS.some((signal) => signal in fieldsIn(value))) return void leaveOut('batch of logs or metrics');
    for (const span of spansIn(value, { leaveOut, fault: (reason) => fault(reason, line) })) {
      const trace = this.traces.get(span.trace) ?? { spans: [], line, size: 0 };
      const size = JSON.stringify(span).length;
      this.traces.set(span.trace, trace);
      trace.spans.push(span);
      trace.size += size;
      this.held += size;
      this.namesUsers ||= span.labels.user !== undefined;
    }
    if (this.held <= this.mostHeld) return;
    this.release(({ spans }) => rootOf(spans) !== undefined);
    if (this.held > this.mostHeld / 2) this.end();
  }

  end(): void {
    this.release(() => true);
  }

  private release(isReady: (trace: Trace) => boolean): void {
    const { leaveOut, fault, log } = this.findings;
    for (const { spans, line, size } of inTimeOrder([...this.traces.values()].filter(isReady))) {
      this.traces.delete(spans[0]?.trace ?? '');
      this.held -= size;
      if (!spans.some(hasContent)) continue;
      const report = { leaveOut, fault: (reason: string) => fault(reason, line) };
      // Its user may stand on the root, which a running agent has yet to write.
      if (this.namesUsers && !rootOf(spans) && !spans.some(({ labels }) => labels.user)) report.fault(UNOWNED);
      else for (const share of sharesOf(spans, report)) log(this.logs.of(share), line);
    }
  }
}
