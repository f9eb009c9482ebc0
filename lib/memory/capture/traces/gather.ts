import pMap from 'p-map';
import { groupBy, isDefined, uniqueBy } from '../../collections.js';
import { canonicalJson } from '../../json.js';
import { HOUR, MINUTE } from '../../ports/clock.js';
import { isLabelled } from '../formats/otel/labels.js';
import { covers, rootOf } from '../formats/otel/root.js';
import { hasContent, type Span } from '../formats/otel/span.js';
import type { Held, HeldSpans, Outline } from './held-spans.js';

const WAIT_MS = { forUser: HOUR, forTheRest: 5 * MINUTE } as const;
const MOST_HELD_A_TRACE = 64 * 1024 * 1024;
const MOST_LABELS = 100;
const OVERDUE_A_REQUEST = 10;
const TRACES_AT_ONCE = 16;

/** A trace, or as much of it as can be read by now. */
export interface Gathered extends Held {
  /** Its root never came, and may have named its user. */
  readonly unowned?: boolean;
}

export interface Gathering {
  /** Whether the sender's key or request names the user. */
  readonly hasUser: boolean;
}

/**
 * An exporter sends a span when it ends, so the root comes last, and it alone may name the user and the session.
 * This holds spans back until their root has come, and gives the traces that are ready.
 */
export async function gather(held: HeldSpans, spans: readonly Span[], { hasUser }: Gathering): Promise<Gathered[]> {
  const isOwned = (own: readonly Span[]): boolean => hasUser || own.some(({ labels }) => labels.user !== undefined);
  const giveUp = async (trace: string): Promise<Gathered> => {
    const waiting = await held.read(trace);
    const outline = await outlineFor(held, trace, waiting.spans);
    return outline ? withOutline(trace, waiting, outline) : { ...waiting, unowned: !isOwned(waiting.spans) };
  };
  const gatherTrace = async ([trace, own]: [string, Span[]]): Promise<Gathered | undefined> => {
    const isWhole = isOwned(own) && isStored(own);
    const closed = isWhole || rootOf(own) ? await close(held, trace, own, isWhole) : undefined;
    if (closed || !own.some((span) => hasContent(span) || isLabelled(span))) return closed;
    const outline = await outlineFor(held, trace, own);
    if (outline) return withOutline(trace, { spans: own, keys: [] }, outline);
    const size = await held.hold(trace, own, isOwned(own) ? WAIT_MS.forTheRest : WAIT_MS.forUser);
    // The root writes its outline and then looks for spans, so one of the two always sees the other.
    return size > MOST_HELD_A_TRACE || (await outlineFor(held, trace, own)) ? giveUp(trace) : undefined;
  };
  const traces = groupBy(spans, ({ trace }) => trace);
  const gathered = await pMap(traces, gatherTrace, { concurrency: TRACES_AT_ONCE });
  const ready = new Set([...traces.keys()].filter((_, n) => gathered[n]));
  for (const { trace, key } of await held.overdue(OVERDUE_A_REQUEST)) {
    const late = ready.has(trace) ? { spans: [], keys: [] } : await giveUp(trace);
    ready.add(trace);
    gathered.push({ ...late, keys: [...late.keys, key] });
  }
  return gathered.filter(isDefined);
}

/** A live SDK says that a span's parent is in its process. A stored trace does not, and its root may never come. */
function isStored(spans: readonly Span[]): boolean {
  return spans.every(({ remoteParent }) => remoteParent === undefined) && spans.some(({ labels }) => labels.session);
}

async function outlineFor(held: HeldSpans, trace: string, spans: readonly Span[]): Promise<Outline | undefined> {
  const outline = await held.outline(trace);
  return outline?.period && !covers(outline.period, spans) ? undefined : outline;
}

/** Gives nothing when the spans that wait show that the root is yet to come. */
async function close(held: HeldSpans, trace: string, own: Span[], isWhole: boolean): Promise<Gathered | undefined> {
  const [early, before] = await Promise.all([held.read(trace), held.outline(trace)]);
  const known = [...early.spans, ...own];
  const root = rootOf(known);
  const isFinal = isWhole || (before && !before.period) || (root && root.parent === undefined);
  if (!root && !isFinal) return undefined;
  const period = isFinal ? undefined : { start: root?.start, end: root?.end };
  const labels = [...(before?.labels ?? []), ...known.filter(isLabelled).map((span) => span.labels)];
  await held.close(trace, {
    labels: uniqueBy(labels, canonicalJson).slice(0, MOST_LABELS),
    hasModels: known.some(({ model }) => model) || before?.hasModels === true,
    period,
  });
  const waiting = await held.read(trace);
  if (period && !covers(period, waiting.spans)) return undefined;
  const gathered = { ...waiting, spans: [...waiting.spans, ...own] };
  return before ? withOutline(trace, gathered, before) : gathered;
}

/** Stands in for the spans that were read before. */
function withOutline(trace: string, held: Held, { labels, hasModels }: Outline): Gathered {
  // A run without its call's id cannot be matched to the call that those spans gave, and would count twice.
  const isTold = hasModels && !held.spans.some(({ model }) => model);
  const spans = held.spans.filter(({ tool, agent }) => !(isTold && (agent || (tool && tool.call === undefined))));
  return { ...held, spans: [...spans, ...labels.map((own, n) => ({ trace, id: `outline ${n}`, labels: own }))] };
}
