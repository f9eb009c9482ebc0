import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { countIn, jsonIn, keywordIn } from '../values.js';
import { type Attributes, firstOf, tokensOf } from './attributes.js';
import { type RawSpan, rawSpansIn } from './containers.js';
import { type Labels, labelsOf } from './labels.js';
import { chainMessages, inputMessages, isCutOff, outputMessages } from './messages.js';
import { eventsOfParts } from './parts.js';
import { type ToolRun, toolRunOf } from './tool-run.js';

/** What Somni keeps of a span. It is plain JSON, so that it can wait in storage for the rest of its trace. */
export interface Span {
  readonly trace: string;
  readonly id: string;
  readonly parent?: string;
  readonly remoteParent?: boolean;
  readonly start?: number;
  readonly end?: number;
  readonly labels: Labels;
  /** At most one of these three is there. An agent may be a chain or a workflow. */
  readonly model?: Exchange;
  readonly agent?: Exchange;
  readonly tool?: ToolRun;
}

export interface Exchange {
  readonly input: readonly LogEvent[];
  readonly output: readonly LogEvent[];
  readonly tokens?: number;
  readonly costUsd?: number;
}

export interface SpanReport {
  readonly leaveOut: LeaveOut;
  fault(reason: string): void;
}

type Role = 'model' | 'agent' | 'tool';

const CUT_OFF = "a span's messages are cut off, as by OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT";
const MESSAGE_LISTS = ['gen_ai.input.messages', 'gen_ai.output.messages', 'ai.prompt.messages'];
/** By what each convention calls a span's kind or operation. */
const ROLES: readonly [Role, RegExp][] = [
  ['model', /^(?:llm|chat|completion|text_completion|generate_content|ai\.\w+\.do(?:generate|stream))$/],
  ['tool', /^(?:tool|execute_tool|ai\.toolcall)$/],
  ['agent', /^(?:agent|chain|invoke_agent|invoke_workflow)$/],
];
const KINDS = ['openinference.span.kind', 'gen_ai.operation.name', 'ai.operationId', 'llm.request.type'];

export function spansIn(value: unknown, report: SpanReport): Span[] {
  return rawSpansIn(value).flatMap((raw) => {
    const { trace, id, parent, remoteParent, start, end } = raw;
    if (trace === undefined || id === undefined) {
      report.fault('a span has no trace id or no span id');
      return [];
    }
    return [{ trace, id, parent, remoteParent, start, end, labels: labelsOf(raw), ...contentOf(raw, report) }];
  });
}

export function hasContent({ model, agent, tool }: Span): boolean {
  return (model ?? agent ?? tool) !== undefined;
}

function contentOf(raw: RawSpan, { leaveOut, fault }: SpanReport): Pick<Span, Role> {
  // Content may stand on an event of the span, to keep it out of the attributes.
  const details = raw.events.filter(({ name }) => /^gen_ai\.(?:client|content)\./.test(name));
  const attributes: Attributes = new Map([...details, raw].flatMap((source) => [...source.attributes]));
  const role = roleOf(raw, attributes);
  if (!role) {
    leaveOut('span that is not about a model');
    return {};
  }
  if (MESSAGE_LISTS.some((name) => isCutOff(jsonIn(attributes.get(name))))) fault(CUT_OFF);
  const content = role === 'tool' ? toolRunOf(raw, attributes, leaveOut) : exchangeOf(raw, attributes, leaveOut);
  if (!content) leaveOut('span without content');
  return content ? { [role]: content } : {};
}

function roleOf(raw: RawSpan, attributes: Attributes): Role | undefined {
  const kinds = KINDS.flatMap((name) => keywordIn(attributes.get(name)) ?? []);
  const named = kinds.flatMap((kind) => ROLES.filter(([, pattern]) => pattern.test(kind)))[0]?.[0];
  if (named || kinds.some((kind) => !/^(?:unknown|internal|client)$/.test(kind))) return named;
  // Older instrumentations name no operation.
  if (attributes.has('gen_ai.tool.name')) return 'tool';
  return outputMessages(raw, attributes).length > 0 || attributes.has('gen_ai.input.messages') ? 'model' : undefined;
}

function exchangeOf(raw: RawSpan, attributes: Attributes, leaveOut: LeaveOut): Exchange | undefined {
  const given = inputMessages(raw, attributes);
  const said = outputMessages(raw, attributes);
  if (given.length + said.length === 0) {
    given.push(...chainMessages(attributes.get('input.value'), 'user'));
    said.push(...chainMessages(attributes.get('output.value'), 'assistant'));
  }
  const [input, output] = [eventsOfParts(given, leaveOut), eventsOfParts(said, leaveOut)];
  if (input.length + output.length === 0) return undefined;
  const costUsd = countIn(firstOf(attributes, 'llm.cost.total', 'gen_ai.usage.cost'));
  return { input, output, tokens: tokensOf(attributes), costUsd };
}
