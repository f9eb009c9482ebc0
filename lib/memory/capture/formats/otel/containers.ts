import { countIn, type Fields, fieldsIn, idIn, keywordIn, listIn, textIn, timeIn } from '../values.js';
import { type Attributes, attributesIn, fieldOf } from './attributes.js';

/** OTLP's flags: the first says that the second is known. */
const KNOWS_PARENT = 0x100;
const REMOTE_PARENT = 0x200;
const STATUS_ERROR = 2;

/** A span as any container holds it, before a convention gives it meaning. */
export interface RawSpan {
  readonly trace?: string;
  readonly id?: string;
  readonly parent?: string;
  /** Whether its parent is in another process. Absent where the exporter does not say. */
  readonly remoteParent?: boolean;
  readonly name: string;
  /** Epoch milliseconds, with a fraction. */
  readonly start?: number;
  readonly end?: number;
  readonly failed: boolean;
  readonly statusMessage?: string;
  readonly attributes: Attributes;
  readonly resource: Attributes;
  readonly events: readonly { readonly name: string; readonly attributes: Attributes }[];
}

export function holdsSpans(value: unknown): boolean {
  const fields = fieldsIn(value);
  if (resourcesOf(fields)) return true;
  const span = Array.isArray(fields.spans) ? fieldsIn(fields.spans[0]) : fields;
  const { trace, id } = idsOf(span);
  // Other logs carry a trace's ids too, to be found beside it.
  const isSpan = Object.keys(span).some((name) => /^attributes\b|^(?:startTimeUnixNano|span_kind)$/.test(name));
  return trace !== undefined && id !== undefined && isSpan;
}

/** The spans of an OTLP request, of a Tempo trace, or of a list under `spans`; or the value itself as one span. */
export function rawSpansIn(value: unknown): RawSpan[] {
  const fields = fieldsIn(value);
  const resources = resourcesOf(fields);
  if (!resources) {
    const spans = (Array.isArray(fields.spans) ? fields.spans : [fields]).map(fieldsIn);
    return spans.map((span) => rawSpan(span, resourceOf(span)));
  }
  return resources.map(fieldsIn).flatMap((group) => {
    const resource = resourceOf(group);
    return listIn(fieldOf(group, 'scopeSpans') ?? fieldOf(group, 'instrumentationLibrarySpans'))
      .flatMap((scope) => listIn(fieldsIn(scope).spans))
      .map((span) => rawSpan(fieldsIn(span), resource));
  });
}

function resourcesOf(fields: Fields): unknown[] | undefined {
  const resources = fieldOf(fields, 'resourceSpans') ?? fields.batches ?? fieldsIn(fields.trace).resourceSpans;
  return Array.isArray(resources) ? resources : undefined;
}

function resourceOf({ resource }: Fields): Attributes {
  return attributesIn(fieldsIn(resource).attributes ?? resource);
}

function rawSpan(span: Fields, resource: Attributes): RawSpan {
  const status = fieldsIn(span.status);
  const code = status.code ?? status.status_code ?? span.status_code ?? span.status;
  const parentContext = fieldsIn(span.parentSpanContext);
  const flags = countIn(span.flags) ?? 0;
  const start = millisecondsIn(startOf(span));
  const end = fieldOf(span, 'endTimeUnixNano') ?? fieldOf(span, 'endTime');
  // The JavaScript SDK's console exporter counts in microseconds.
  const lasted = (countIn(span.duration) ?? 0) / 1000;
  return {
    ...idsOf(span),
    parent: hexId(fieldOf(span, 'parentSpanId') ?? fieldOf(span, 'parentId') ?? parentContext.spanId),
    remoteParent: flags & KNOWS_PARENT ? Boolean(flags & REMOTE_PARENT) : parentContext.isRemote === true || undefined,
    name: textIn(span.name) ?? '',
    start,
    end: millisecondsIn(end) ?? (start && start + lasted),
    failed: countIn(code) === STATUS_ERROR || (keywordIn(code)?.endsWith('error') ?? false),
    statusMessage: textIn(status.message ?? status.description ?? span.status_message) || undefined,
    attributes: spanAttributes(span),
    resource,
    events: listIn(span.events ?? span.span_events)
      .map(fieldsIn)
      .map((event) => ({
        name: textIn(event.name ?? event.event_name) ?? '',
        attributes: attributesIn(event.attributes),
      })),
  };
}

/** Phoenix keeps the kind beside the attributes, and its data frames have a column for each attribute. */
function spanAttributes(span: Fields): Attributes {
  if (Array.isArray(span.attributes)) return attributesIn(span.attributes);
  const columns = Object.entries(span).filter(([name]) => name.startsWith('attributes.'));
  return attributesIn({
    'openinference.span.kind': span.span_kind,
    ...Object.fromEntries(columns.map(([name, value]) => [name.slice('attributes.'.length), value])),
    ...fieldsIn(span.attributes),
  });
}

function idsOf(span: Fields): Pick<RawSpan, 'trace' | 'id'> {
  const context = fieldsIn(span.context ?? span._spanContext);
  return {
    trace: hexId(fieldOf(span, 'traceId') ?? fieldOf(context, 'traceId') ?? span['context.trace_id']),
    id: hexId(
      fieldOf(span, 'spanId') ?? fieldOf(context, 'spanId') ?? span['context.span_id'] ?? (span.traceId && span.id),
    ),
  };
}

function startOf(span: Fields): unknown {
  return fieldOf(span, 'startTimeUnixNano') ?? fieldOf(span, 'startTime') ?? span.timestamp;
}

/** One trace has one id, whether it was written in hex or in base64. All zeros mean none. */
function hexId(value: unknown): string | undefined {
  const id = idIn(value);
  if (id === undefined) return undefined;
  const isBase64 = /^(?:[\w+/-]{11}=|[\w+/-]{22}==)$/.test(id);
  const hex = isBase64 ? Buffer.from(id, 'base64').toString('hex') : /^(?:0x)?([\da-f]+)$/i.exec(id)?.[1];
  return hex && /^0+$/.test(hex) ? undefined : (hex?.toLowerCase() ?? id);
}

/** Keeps microseconds: to round to milliseconds could put a span's end after the start of the next. */
function millisecondsIn(value: unknown): number | undefined {
  const [seconds, nanoseconds] = listIn(value).map(countIn);
  const exact = seconds === undefined ? value : seconds * 1e9 + (nanoseconds ?? 0);
  const time = timeIn(exact);
  if (time === undefined) return undefined;
  const rounded = Date.parse(time);
  const count = countIn(exact) ?? 0;
  const finer = [Math.round(count / 1000) / 1000, count / 1000];
  return finer.find((candidate) => Math.abs(candidate - rounded) <= 1) ?? rounded;
}
