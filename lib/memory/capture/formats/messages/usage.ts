import { isDefined } from '../../../collections.js';
import { countIn, fieldsIn } from '../values.js';

const TOTALS = ['total_tokens', 'totalTokens'];
/** Anthropic and Bedrock count cached input apart from the rest. The others include it, and name it otherwise. */
const SHARES = [
  ['input_tokens', 'prompt_tokens', 'inputTokens', 'promptTokens'],
  ['output_tokens', 'completion_tokens', 'outputTokens', 'completionTokens'],
  ['cache_read_input_tokens', 'cacheReadInputTokens', 'cacheReadInputTokenCount'],
  ['cache_creation_input_tokens', 'cacheWriteInputTokens', 'cacheWriteInputTokenCount'],
];

/** The input and output tokens of one model call, from any provider's `usage`. */
export function tokensIn(usage: unknown): number | undefined {
  const fields = fieldsIn(usage);
  const countOf = (names: readonly string[]): number | undefined =>
    names.map((name) => countIn(fieldsIn(fields[name]).total ?? fields[name])).find(isDefined);
  const shares = SHARES.map(countOf).filter(isDefined);
  return countOf(TOTALS) ?? (shares.length > 0 ? shares.reduce((sum, share) => sum + share) : undefined);
}
