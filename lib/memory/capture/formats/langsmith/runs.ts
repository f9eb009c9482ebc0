import { compareText, groupBy } from '../../../collections.js';
import { isRecord } from '../../../json.js';
import { countIn, type Fields, fieldsIn, idIn, jsonIn, keywordIn, listIn, textIn, timeIn } from '../values.js';

/** Past this, the traces that were touched longest ago are given up. */
const MOST_HELD_CHARACTERS = 64_000_000;
const RUN_CHARACTERS = 1000;
const ROOT_IN_ORDER = /^\d{8}T\d+Z([^.]+)/;
const TRACEBACK = /\s*Traceback \(most recent call last\):|\n {4}at /;

export interface Run {
  readonly id: string;
  line: number;
  characters: number;
  metadata: Fields;
  /** What it, and the batch around it, say of its user, space and keeping. */
  envelopes: Fields[];
  feedback: Fields[];
  type?: string;
  name?: string;
  parent?: string;
  trace?: string;
  /** Sorts runs by their start, finer than a millisecond. */
  order?: string;
  start?: string;
  end?: string;
  error?: string;
  call?: string;
  inputs?: Fields;
  outputs?: Fields;
  tokens?: number;
  costUsd?: number;
  stats?: Fields;
  tags?: unknown[];
}

export interface Trace {
  readonly id: string;
  /** In the order that they started. */
  readonly runs: readonly Run[];
}

/** Joins the posts, patches and feedback of runs, which come in any order, into traces. */
export class Runs {
  private readonly runs = new Map<string, Run>();
  private characters = 0;
  private limit = MOST_HELD_CHARACTERS;

  get isFull(): boolean {
    return this.characters > this.limit;
  }

  add(id: string, written: Fields, line: number, batch: Fields, parent?: string): void {
    const run = this.run(id, line);
    const known = Object.entries(fieldsOf(written, parent)).filter(([, value]) => value !== undefined);
    const extra = fieldsIn(jsonIn(written.extra));
    Object.assign(run, Object.fromEntries(known));
    run.metadata = { ...run.metadata, ...fieldsIn(written.metadata), ...fieldsIn(extra.metadata) };
    run.envelopes.push(envelopeOf(written), envelopeOf(batch));
    run.feedback.push(...listIn(written.feedback ?? written.feedbacks).map(fieldsIn));
    // The runs in between repeat the whole state, and are most of a file.
    if (run.parent && run.type && run.type !== 'llm' && run.type !== 'tool') run.inputs = run.outputs = undefined;
    this.characters -= run.characters;
    run.characters = RUN_CHARACTERS + JSON.stringify([run.inputs, run.outputs]).length;
    this.characters += run.characters;
  }

  addFeedback(id: string, feedback: Fields, line: number): void {
    this.run(id, line).feedback.push(feedback);
  }

  takeAll(): Trace[] {
    return this.take([...this.runs.values()], 1);
  }

  /** Gives up half of its traces, those touched longest ago. A run that lacks its post or its patch waits for it. */
  takeOldest(): Trace[] {
    const taken = this.take(
      [...this.runs.values()].filter(({ type, end }) => type && end),
      0.5,
    );
    this.limit = Math.max(MOST_HELD_CHARACTERS, 2 * this.characters);
    return taken;
  }

  private take(from: readonly Run[], share: number): Trace[] {
    const lastLine = (runs: readonly Run[]): number => runs.reduce((last, { line }) => Math.max(last, line), 0);
    const traces = [...groupBy(from, (run) => this.traceOf(run))]
      .map(([id, runs]) => ({ id, runs: runs.sort(byStart), line: lastLine(runs) }))
      .sort((a, b) => a.line - b.line);
    const taken = traces.slice(0, Math.ceil(traces.length * share));
    for (const run of taken.flatMap(({ runs }) => runs)) {
      this.runs.delete(run.id);
      this.characters -= run.characters;
    }
    return taken.sort((a, b) => byStart(a.runs[0], b.runs[0]));
  }

  private run(id: string, line: number): Run {
    const run = this.runs.get(id) ?? { id, line, characters: 0, metadata: {}, envelopes: [], feedback: [] };
    run.line = line;
    this.runs.set(id, run);
    return run;
  }

  private traceOf(run: Run): string {
    const lineage = run.trace ? [run] : lineageOf(run, this.runs);
    const top = lineage.at(-1) ?? run;
    return lineage.find(({ trace }) => trace)?.trace ?? top.parent ?? top.id;
  }
}

/** A run and those above it, as far as they are known. */
export function lineageOf(run: Run, runs: ReadonlyMap<string, Run>): Run[] {
  const lineage = new Set<Run>();
  for (let next: Run | undefined = run; next && !lineage.has(next); next = runs.get(next.parent ?? '')) {
    lineage.add(next);
  }
  return [...lineage];
}

export function durationOf({ start, end }: Run): number | undefined {
  return start && end ? Math.max(0, Date.parse(end) - Date.parse(start)) : undefined;
}

function byStart(a: Run, b: Run): number {
  return compareText(a.start ?? '', b.start ?? '') || compareText(a.order ?? '', b.order ?? '');
}

function fieldsOf(run: Fields, parent: string | undefined): Partial<Run> {
  const order = textIn(run.dotted_order);
  const error = textIn(run.error)?.trim();
  const type = keywordIn(run.run_type);
  return {
    type: type === 'chat_model' ? 'llm' : type,
    name: idIn(run.name),
    parent: idIn(run.parent_run_id) ?? parent,
    trace: idIn(run.trace_id) ?? idIn(ROOT_IN_ORDER.exec(order ?? '')?.[1]),
    order: order?.split('.').at(-1),
    start: timeIn(run.start_time),
    end: timeIn(run.end_time),
    error: error ? error.split(TRACEBACK)[0] || error : undefined,
    call: idIn(fieldsIn(jsonIn(run.extra)).tool_call_id),
    inputs: filled(run.inputs),
    outputs: filled(run.outputs),
    tokens: countIn(run.total_tokens) || undefined,
    costUsd: countIn(run.total_cost),
    tags: Array.isArray(run.tags) ? run.tags : undefined,
    stats: filled(run.feedback_stats),
  };
}

function envelopeOf({ user, user_id, space, sensitivity }: Fields): Fields {
  return { user, user_id, space, sensitivity };
}

/** A post has empty outputs, which must not replace those of a patch that came before it. */
function filled(written: unknown): Fields | undefined {
  const value = jsonIn(written);
  return isRecord(value) && Object.keys(value).length > 0 ? value : undefined;
}
