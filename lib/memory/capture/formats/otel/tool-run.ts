import type { Json } from '../../../json.js';
import type { LeaveOut } from '../format.js';
import { fieldsIn, idIn, jsonIn, keywordIn, listIn, textIn } from '../values.js';
import { type Attributes, firstOf } from './attributes.js';
import type { RawSpan } from './containers.js';
import { resultOf } from './parts.js';

/** What a tool's span knows of its call. The model's spans may know the rest. */
export interface ToolRun {
  readonly name: string;
  readonly call?: string;
  readonly input?: Json;
  /** What it returned, or the message of its failure. */
  readonly text?: string;
  /** The kind of its failure, if it failed. */
  readonly failure?: string;
}

const INPUTS = [
  'gen_ai.tool.call.arguments',
  'ai.toolCall.args',
  'input.value',
  'gcp.vertex.agent.tool_call_args',
  'tool_arguments',
];
const RESULTS = ['gen_ai.tool.call.result', 'output.value', 'gcp.vertex.agent.tool_response', 'tool_response'];

export function toolRunOf(raw: RawSpan, attributes: Attributes, leaveOut: LeaveOut): ToolRun | undefined {
  const ofEvent = (event: string, name: string): unknown =>
    raw.events.findLast((each) => each.name === event)?.attributes.get(name);
  const name = idIn(
    firstOf(attributes, 'gen_ai.tool.name', 'tool.name', 'ai.toolCall.name') ?? raw.name.replace(/^execute_tool /, ''),
  );
  if (name === undefined) return undefined;
  const input =
    firstOf(attributes, ...INPUTS) ??
    firstPart(attributes.get('gen_ai.input.messages')).arguments ??
    ofEvent('gen_ai.tool.message', 'content');
  const returned =
    firstOf(attributes, ...RESULTS) ??
    unquoted(attributes.get('ai.toolCall.result')) ??
    firstPart(attributes.get('gen_ai.output.messages')).response ??
    ofEvent('gen_ai.choice', 'message');
  const message = toolMessageIn(returned);
  const result = returned === undefined ? undefined : resultOf(message.content ?? returned, leaveOut);
  const kind = textIn(attributes.get('error.type') ?? ofEvent('exception', 'exception.type'));
  const thrown = raw.events.some((event) => event.name === 'exception');
  const statuses = [firstOf(attributes, 'gen_ai.tool.status', 'tool.status'), message.status].map(keywordIn);
  // A tool that recorded an exception and still gave a result has recovered.
  const failed = raw.failed || attributes.has('error.type') || result?.error || (thrown && !result);
  const cause = textIn(ofEvent('exception', 'exception.message')) ?? raw.statusMessage;
  return {
    name,
    call: idIn(
      firstOf(attributes, 'gen_ai.tool.call.id', 'ai.toolCall.id', 'tool_call.id', 'tool.id') ?? message.tool_call_id,
    ),
    input: input === undefined ? undefined : jsonIn(input),
    text: (failed && !result?.text && cause) || result?.text,
    failure: failed || statuses.includes('error') ? (kind ?? 'The tool failed.') : undefined,
  };
}

function firstPart(messages: unknown): Record<string, unknown> {
  return fieldsIn(listIn(fieldsIn(listIn(jsonIn(messages))[0]).parts)[0]);
}

/** LangChain's tools return a message, which holds the id that their span lacks. */
function toolMessageIn(returned: unknown): Record<string, unknown> {
  const fields = fieldsIn(jsonIn(returned));
  return [fields, fields.data, fields.kwargs].map(fieldsIn).find((message) => 'tool_call_id' in message) ?? {};
}

/** The Vercel AI SDK writes even a string as JSON. */
function unquoted(value: unknown): unknown {
  return textIn(value)?.startsWith('"') ? (listIn(jsonIn(`[${value}]`))[0] ?? value) : value;
}
