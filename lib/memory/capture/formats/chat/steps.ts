import { isRecord } from '../../../json.js';
import { blocksIn } from '../messages/content.js';
import { tokensIn } from '../messages/usage.js';
import { countIn, type Fields, fieldsIn, listIn, textIn, timeIn } from '../values.js';
import type { Step } from './reply.js';

/** One step of the Vercel AI SDK, or a result that lists no steps. */
export function isStep(value: unknown): boolean {
  if (!isRecord(value) || 'role' in value || 'steps' in value || value.type !== undefined) return false;
  return 'finishReason' in value && ['content', 'text', 'toolCalls', 'response', 'object'].some((key) => key in value);
}

/** The model calls in a result of the Vercel AI SDK, versions 4 to 7. */
export function stepsOfResult(result: Fields): Step[] | undefined {
  const written = isStep(result) ? [result] : listIn(result.steps).filter(isStep).map(fieldsIn);
  const last = written.at(-1);
  if (!last) return undefined;
  const response = fieldsIn(result.response ?? last.response);
  const messages = listIn(result.responseMessages ?? response.messages);
  const whole = { at: timeIn(response.timestamp), tokens: tokensIn(result.totalUsage ?? result.usage) };
  // Without steps, the content is that of the last call alone.
  if (last === result && messages.length > 0) return [{ messages, measures: { ...measuresOf(result), ...whole } }];

  const told = resultsIn([...messages, ...written.flatMap((step) => listIn(fieldsIn(step.response).messages))]);
  const steps = written.map((step) => ({
    messages: [{ role: 'assistant', content: partsOf(step).map((part) => withError(part, told)) }],
    measures: measuresOf(step),
    toolTimes: fieldsIn(fieldsIn(step.performance).toolExecutionMs),
  }));
  const isCounted = steps.some(({ measures }) => measures.tokens !== undefined);
  const isTimed = steps.some(({ measures }) => measures.at !== undefined);
  // Calls that were approved in the request run before the first step, and are in no step.
  const earlier = [...listIn(result.initialResponseMessages), ...messages].slice(0, 1);
  return [
    { messages: earlier.filter((message) => fieldsIn(message).role === 'tool'), measures: {} },
    ...steps.map(({ measures, ...step }, index) => ({
      ...step,
      measures: {
        ...measures,
        ...(!isTimed && { at: whole.at }),
        ...(!isCounted && index === 0 && { tokens: whole.tokens }),
      },
    })),
  ];
}

/** Version 4 has a field for each kind of part. */
function partsOf(step: Fields): unknown[] {
  if (step.content) return blocksIn(step.content);
  const reasoning = textIn(step.reasoningText ?? step.reasoning);
  return [
    ...(reasoning ? [{ type: 'reasoning', text: reasoning }] : []),
    textIn(step.text) ?? JSON.stringify(step.object) ?? '',
    ...listIn(step.toolCalls).map((call) => ({ ...fieldsIn(call), type: 'tool-call' })),
    ...listIn(step.toolResults).map((result) => ({ ...fieldsIn(result), type: 'tool-result' })),
  ];
}

function resultsIn(messages: readonly unknown[]): Map<unknown, Fields> {
  const parts = messages.flatMap((message) => listIn(fieldsIn(message).content)).map(fieldsIn);
  return new Map(parts.filter(({ type }) => type === 'tool-result').map((part) => [part.toolCallId, part]));
}

/** An `Error` turns into `{}` as JSON. Its message survives in what the model was told. */
function withError(part: unknown, results: ReadonlyMap<unknown, Fields>): unknown {
  const { type, toolCallId } = fieldsIn(part);
  const told = type === 'tool-error' ? results.get(toolCallId) : undefined;
  return told ? { ...told, isError: true } : part;
}

function measuresOf(step: Fields): Step['measures'] {
  const { responseTimeMs, stepTimeMs } = fieldsIn(step.performance);
  return {
    at: timeIn(fieldsIn(step.response).timestamp),
    tokens: tokensIn(step.usage),
    durationMs: countIn(responseTimeMs ?? stepTimeMs),
  };
}
