import type { LogEvent } from '../../log.js';
import { readContent } from '../messages/blocks.js';
import { outputText } from '../messages/content.js';
import { measured } from '../messages/index.js';
import type { Reading } from '../messages/reading.js';
import { tokensIn } from '../messages/usage.js';
import { countIn, type Fields, fieldsIn, idIn, keywordIn, listIn, timeIn } from '../values.js';
import { isRefusal } from './claude-code-result.js';
import { readPrompt } from './prompt.js';

export const STEP_SOURCES = new Set<unknown>(['system', 'user', 'agent', 'assistant']);

/** The events of one step. In a subagent's trajectory, the parent plays the user. */
export function eventsOfStep(step: Fields, isSubagent: boolean, reading: Reading): LogEvent[] {
  const source = keywordIn(step.source);
  if (source === 'user') readPrompt(step.message, !isSubagent && !fieldsIn(step.extra).is_sidechain, reading);
  else {
    reading.say('plan', step.reasoning_content);
    readContent(step.message, reading, source === 'system' ? 'system' : 'assistant');
  }
  const calls = listIn(step.tool_calls)
    .map(fieldsIn)
    .map((call) => reading.call(call.tool_call_id, call.function_name, call.arguments));
  readObservation(step, calls, reading);
  const { prompt_tokens, completion_tokens, cost_usd } = fieldsIn(step.metrics);
  const tokens = tokensIn({ prompt_tokens, completion_tokens });
  return measured(reading.take(), { at: timeIn(step.timestamp), tokens, costUsd: countIn(cost_usd) });
}

function readObservation(step: Fields, calls: readonly string[], reading: Reading): void {
  const results = listIn(fieldsIn(step.observation).results).map(fieldsIn);
  const named = results.map(({ source_call_id }) => idIn(source_call_id));
  const answered = new Set(named);
  // A terminal shows one screen after several commands, which is that of the last.
  const open = calls.filter((call) => !answered.has(call)).slice(-named.filter((call) => !call).length);
  for (const [index, result] of results.entries()) {
    const call = named[index] ?? open.shift();
    const text = outputText(result.content, reading.leaveOut);
    // The specification has no field for a failure. Converters put one among the extras.
    const flag =
      fieldsIn(result.extra).is_error ?? (calls.length === 1 ? fieldsIn(step.extra).tool_result_is_error : null);
    const error = typeof flag === 'boolean' ? flag : undefined;
    if (call) reading.result({ call, text, error, blocked: error !== false && isRefusal(text) });
    else reading.say(keywordIn(step.source) === 'system' ? 'system' : 'state', text);
  }
}
