import {
  BedrockRuntimeClient,
  ConverseCommand,
  type ConverseCommandInput,
  type ConverseResponse,
  type StopReason,
} from '@aws-sdk/client-bedrock-runtime';
import { PortFault } from '../../memory/errors.js';
import { isRecord, type Json } from '../../memory/json.js';
import type { Model, ModelReply, ModelRequest, TokenUsage } from '../../memory/ports/model.js';
import { bedrockFault, isOverflow } from './bedrock-faults.js';
import { callableId, noProfileAdvice } from './bedrock-profile.js';
import { withDeadline } from './deadline.js';
import { jsonAnswerIn } from './json-answer.js';
import { MODEL_ATTEMPTS, type ModelOptions, SLOW_MODEL_CURE } from './model-options.js';

const FLAWED_STOPS: Partial<Record<StopReason, ModelReply>> = {
  max_tokens: { flaw: 'cut-off' },
  model_context_window_exceeded: { flaw: 'too-long' },
  guardrail_intervened: { flaw: 'refused' },
  content_filtered: { flaw: 'refused' },
  malformed_model_output: { flaw: 'malformed' },
  malformed_tool_use: { flaw: 'malformed' },
};

export interface BedrockModelOptions extends ModelOptions {
  /** Default: the region's endpoint. */
  readonly url?: string;
}

/** A model on Bedrock, through Converse. Region and credentials are the SDK's. It needs `bedrock:InvokeModel`. */
export function createBedrockModel({ id, url, windowTokens, price, timeoutMs }: BedrockModelOptions): Model {
  const name = `bedrock:${id}`;
  const client = new BedrockRuntimeClient({ endpoint: url, maxAttempts: MODEL_ATTEMPTS, retryMode: 'standard' });

  async function ask(request: ModelRequest, abortSignal: AbortSignal): Promise<ModelReply> {
    try {
      const region = await client.config.region();
      const modelId = callableId(id, region);
      if (!modelId) throw new PortFault(`${name}: ${noProfileAdvice(id, region)}`, false);
      const response = await client.send(new ConverseCommand(converseInput(modelId, request)), { abortSignal });
      return { ...answerIn(response, request.answer.name), ...usageIn(response) };
    } catch (error) {
      if (isOverflow(error)) return { flaw: 'too-long' };
      throw bedrockFault(error, name);
    }
  }

  return {
    name,
    windowTokens,
    price,
    ask: (request, signal) =>
      withDeadline({ name, timeoutMs, cure: SLOW_MODEL_CURE, signal }, (within) => ask(request, within)),
  };
}

/** Current Claude models refuse one or more of sampling parameters, a forced tool and structured output. */
function converseInput(modelId: string, request: ModelRequest): ConverseCommandInput {
  const { name, schema } = request.answer;
  const { $schema: _draft, ...json } = schema;
  return {
    modelId,
    system: [{ text: request.instructions.toWellFormed() }, { text: `Answer by calling the tool ${name}, once.` }],
    messages: [{ role: 'user', content: [{ text: request.prompt.toWellFormed() }] }],
    inferenceConfig: { maxTokens: request.maxTokens },
    toolConfig: {
      tools: [{ toolSpec: { name, description: 'Takes your whole answer.', inputSchema: { json: json as Json } } }],
      toolChoice: { auto: {} },
    },
  };
}

function answerIn({ stopReason, output }: ConverseResponse, answerName: string): ModelReply {
  const flawed = stopReason && FLAWED_STOPS[stopReason];
  if (flawed) return flawed;
  const blocks = output?.message?.content ?? [];
  const input = blocks.find(({ toolUse }) => toolUse?.name === answerName)?.toolUse?.input;
  if (isRecord(input)) return { value: input as Json };
  // The tool cannot be forced, so the model may have written its answer out.
  return jsonAnswerIn(blocks.map(({ text = '' }) => text).join(''), answerName);
}

function usageIn({ usage }: ConverseResponse): { usage?: TokenUsage } {
  if (usage?.inputTokens === undefined) return {};
  const { inputTokens, outputTokens = 0, cacheReadInputTokens = 0, cacheWriteInputTokens = 0 } = usage;
  return { usage: { inputTokens: inputTokens + cacheReadInputTokens + cacheWriteInputTokens, outputTokens } };
}
