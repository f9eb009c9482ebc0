import { type Fields, fieldsIn, keywordIn, listIn, textIn } from '../values.js';
import { outputText } from './content.js';
import type { BlockReader, Reading } from './reading.js';

const OUTPUT_TYPES = new Set(['text', 'json', 'content', 'error-text', 'error-json']);

/** A model message wraps a tool's output in a type and a value. A step, and version 4, hold it bare. */
function readResult(part: Fields, reading: Reading): void {
  const output = part.output ?? part.result;
  const { value, reason } = fieldsIn(output);
  const type = keywordIn(fieldsIn(output).type) ?? '';
  const call = part.toolCallId;
  if (type === 'execution-denied') return void reading.result({ call, text: textIn(reason) ?? '', blocked: true });
  const isWrapped = OUTPUT_TYPES.has(type) && value !== undefined;
  const error = part.isError === true || (isWrapped && type.startsWith('error-')) || undefined;
  reading.result({ call, text: outputText(isWrapped ? value : output, reading.leaveOut), error });
}

/** A UI message holds a call and how far it has come in one part. */
export function readToolPart(part: Fields, reading: Reading): void {
  const state = keywordIn(part.state);
  if (state === 'input-streaming' || state === 'partial-call') return void reading.leaveOut('unfinished tool call');
  const tool = part.toolName ?? textIn(part.type)?.slice('tool-'.length);
  const call = reading.call(part.toolCallId, tool, part.input ?? part.rawInput ?? part.args);
  const { approved, reason } = fieldsIn(part.approval);
  if (state === 'output-denied' || approved === false)
    reading.result({ call, text: textIn(reason) ?? '', blocked: true });
  else if (state === 'output-error') reading.result({ call, text: textIn(part.errorText) ?? '', error: true });
  else if (state === 'output-available' || state === 'result') readFinalResult(part, reading);
}

function readFinalResult(part: Fields, reading: Reading): void {
  if (part.preliminary === true) reading.leaveOut('preliminary tool result');
  else readResult(part, reading);
}

/** Version 4 kept calls beside the content before it had parts. */
export function readToolInvocations(message: Fields, reading: Reading): void {
  if (listIn(message.parts).length > 0) return;
  for (const invocation of listIn(message.toolInvocations)) readToolPart(fieldsIn(invocation), reading);
}

/** The calls of one step were made together, so each is given once more at the step's end, for its result. */
export function inStepOrder(parts: readonly unknown[]): readonly unknown[] {
  if (!parts.some((part) => fieldsIn(part).type === 'step-start')) return parts;
  const ordered: unknown[] = [];
  const answered: unknown[] = [];
  for (const part of parts) {
    const { type, toolInvocation } = fieldsIn(part);
    const tool = fieldsIn(toolInvocation ?? part);
    if (type === 'step-start' || type === 'text') ordered.push(...answered.splice(0));
    const isAnswered = tool.toolCallId !== undefined && /^(?:output-|result$)/.test(textIn(tool.state) ?? '');
    if (isAnswered) answered.push(part);
    ordered.push(isAnswered ? { type, ...tool, state: 'input-available', approval: undefined } : part);
  }
  return [...ordered, ...answered];
}

const leaveOutSource: BlockReader = (_part, reading) => reading.leaveOut('citation');

export const VERCEL_PARTS: Record<string, BlockReader> = {
  'tool-call': (part, reading) => void reading.call(part.toolCallId, part.toolName, part.input ?? part.args),
  'tool-result': readFinalResult,
  'tool-error': (part, reading) => {
    const text = textIn(fieldsIn(part.error).message) ?? outputText(part.error, reading.leaveOut);
    reading.result({ call: part.toolCallId, text, error: true });
  },
  'tool-approval-request': (part, reading) => {
    reading.approvals.set(part.approvalId, part.toolCallId ?? fieldsIn(part.toolCall).toolCallId);
  },
  'tool-approval-response': (part, reading) => {
    const call = reading.approvals.get(part.approvalId) ?? fieldsIn(part.toolCall).toolCallId;
    if (part.approved === false && call) reading.result({ call, text: textIn(part.reason) ?? '', blocked: true });
  },
  'tool-invocation': (part, reading) => readToolPart(fieldsIn(part.toolInvocation), reading),
  'dynamic-tool': readToolPart,
  'redacted-reasoning': (_part, reading) => reading.leaveOut('hidden reasoning block'),
  'step-start': () => undefined,
  source: leaveOutSource,
  'source-url': leaveOutSource,
  'source-document': leaveOutSource,
};
