import { isRecord } from '../../../json.js';
import { isMessage, type Measures } from '../messages/index.js';
import { tokensIn } from '../messages/usage.js';
import { countIn, type Fields, fieldsIn, idIn, keywordIn, listIn, textIn, timeIn } from '../values.js';
import { messagesIn, requestIn } from './request.js';
import { isStep, stepsOfResult } from './steps.js';
import { assembled, isChunk } from './streams.js';
import { timeOf } from './times.js';

/** What one model call gave. */
export interface Step {
  readonly messages: readonly unknown[];
  readonly measures: Measures;
  /** How long each call's tool ran, in milliseconds. */
  readonly toolTimes?: Fields;
}

export interface Reply {
  readonly steps: readonly Step[];
  readonly id?: string;
  /** Choices beyond the first. */
  readonly alternatives?: number;
  /** The response itself, which may name the user or the conversation. */
  readonly body: Fields;
}

/** A response that shows by its own shape that it is one. */
export function responseIn(value: unknown): Reply | undefined {
  if (Array.isArray(value)) {
    if (value.some(isStep)) return responseIn({ steps: value });
    return value.some(isChunk) ? responseIn(assembled(value)) : undefined;
  }
  const body = fieldsIn(value);
  const steps = stepsOfResult(body);
  if (steps)
    return { steps, body, id: idIn(fieldsIn(body.response ?? fieldsIn(listIn(body.steps).at(-1)).response).id) };
  const messages = answerIn(body);
  return messages && replyOf(messages, body);
}

/** What stands beside a request as its answer, where a text or any messages will do. */
export function replyIn(value: unknown): Reply | undefined {
  const response = responseIn(value);
  if (response) return response;
  const body = fieldsIn(value);
  const messages = isMessage(value)
    ? [value]
    : (messagesIn(value) ?? messagesIn(body.messages) ?? requestIn({ values: body.values }));
  if (messages) return replyOf(messages, isMessage(value) ? {} : body);
  const text = textIn(value) ?? generatedText(body);
  return text === undefined ? undefined : replyOf([{ role: 'assistant', content: text }], body);
}

function answerIn(body: Fields): unknown[] | undefined {
  const { message, text } = fieldsIn(listIn(body.choices)[0]);
  if (isRecord(message)) return [{ role: 'assistant', ...message }];
  if (typeof text === 'string') return [{ role: 'assistant', content: text }];
  if (body.object === 'response') return listIn(body.output);
  if (textIn(body.id)?.startsWith('resp_') && messagesIn(body.output)) return listIn(body.output);
  if (keywordIn(body.type) === 'message' && ('stop_reason' in body || 'usage' in body) && 'content' in body) {
    return [{ role: 'assistant', content: body.content }];
  }
  const stopped = 'stopReason' in body || 'stop_reason' in body || 'done' in body;
  const generations = listIn(body.generations).flat().slice(0, 1).map(fieldsIn);
  const lone = [fieldsIn(body.output).message, stopped && (body.lastMessage ?? body.message), generations[0]?.message];
  return messagesIn(lone.filter(isMessage));
}

/** The answers of models that take one text, and of LangChain's older agents. */
function generatedText(body: Fields): string | undefined {
  const first = fieldsIn(listIn(body.results ?? body.outputs ?? body.generations).flat()[0]);
  const texts = [body.completion, body.generation, body.text, body.output, body.output_text, body.content];
  return [...texts, first.outputText, first.text].map(textIn).find((text) => text !== undefined);
}

function replyOf(messages: readonly unknown[], body: Fields): Reply {
  const elapsedMs = Date.parse(timeIn(body.completed_at) ?? '') - Date.parse(timeIn(body.created_at) ?? '');
  const measures = {
    at: timeOf(body),
    tokens: tokensIn(body.usage ?? fieldsIn(body.llm_output).token_usage ?? fieldsIn(body.llmOutput).tokenUsage),
    durationMs: countIn(fieldsIn(body.metrics).latencyMs) ?? countIn(elapsedMs),
    costUsd: countIn(fieldsIn(body.usage).cost),
  };
  const id = idIn(body.id ?? fieldsIn(body.$metadata).requestId ?? fieldsIn(body.ResponseMetadata).RequestId);
  return { steps: [{ messages, measures }], id, body, alternatives: Math.max(0, listIn(body.choices).length - 1) };
}
