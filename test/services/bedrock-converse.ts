import { z } from 'zod';
import type { HttpAnswer } from './listen.js';
import { type ModelCall, type SpokenAnswer, tokensOf } from './model-script.js';

const textBlocks = z.array(z.strictObject({ text: z.string().regex(/\S/, 'must not be blank') })).min(1);
const toolSpec = z.strictObject({
  name: z.string().regex(/^[\w-]{1,64}$/),
  description: z.string().min(1).optional(),
  inputSchema: z.strictObject({ json: z.looseObject({ type: z.literal('object') }) }),
});
/** Only what every current Claude model takes: no sampling parameter, forced tool or structured output. */
const requestSchema = z.strictObject({
  system: textBlocks,
  messages: z.tuple([z.strictObject({ role: z.literal('user'), content: textBlocks })]),
  inferenceConfig: z.strictObject({ maxTokens: z.int().positive() }),
  toolConfig: z.strictObject({
    tools: z.tuple([z.strictObject({ toolSpec })]),
    toolChoice: z.strictObject({ auto: z.strictObject({}) }).optional(),
  }),
});
const EXCEPTIONS: Record<number, string> = {
  400: 'ValidationException',
  401: 'UnrecognizedClientException',
  403: 'AccessDeniedException',
  404: 'ResourceNotFoundException',
  408: 'ModelTimeoutException',
  424: 'ModelErrorException',
  429: 'ThrottlingException',
  503: 'ServiceUnavailableException',
};

/** Reads a Converse request. Throws where Bedrock would answer with a ValidationException. */
export function converseCallOf(modelId: string, body: string): ModelCall {
  if (modelId.startsWith('anthropic.')) {
    throw new Error(`Invocation of model ID ${modelId} with on-demand throughput isn't supported.`);
  }
  const { system, messages, inferenceConfig, toolConfig } = requestSchema.parse(JSON.parse(body));
  const { name, inputSchema } = toolConfig.tools[0].toolSpec;
  return {
    name,
    // The block after the first is the adapter's own, and names the tool.
    instructions: system[0]?.text ?? '',
    prompt: messages[0].content.map(({ text }) => text).join(''),
    schema: inputSchema.json,
    maxTokens: inferenceConfig.maxTokens,
  };
}

export function converseAnswer(call: ModelCall, answer: SpokenAnswer): HttpAnswer {
  if ('status' in answer) return bedrockError(answer.status, answer.message, answer.code);
  if ('tooLong' in answer) return bedrockError(400, 'Input is too long for requested model.');
  const { input, output } = tokensOf(call, answer);
  const reasoning = { reasoningContent: { reasoningText: { text: 'Perhaps {"draft": true}.', signature: 'signed' } } };
  const message = (block: object, stopReason: string): HttpAnswer => ({
    status: 200,
    body: {
      output: { message: { role: 'assistant', content: [reasoning, block] } },
      stopReason,
      usage: { inputTokens: input, outputTokens: output, totalTokens: input + output },
      metrics: { latencyMs: 1 },
    },
  });
  if ('refused' in answer) return message({ text: 'Blocked.' }, 'content_filtered');
  if ('cutOff' in answer) return message({ text: answer.cutOff }, 'max_tokens');
  if ('text' in answer) return message({ text: answer.text }, 'end_turn');
  return message({ toolUse: { toolUseId: 'tooluse_1', name: call.name, input: answer.value } }, 'tool_use');
}

export function bedrockError(status: number, message = 'The request failed.', name = EXCEPTIONS[status]): HttpAnswer {
  const headers = { 'x-amzn-errortype': name ?? 'InternalServerException', 'retry-after': '0' };
  return { status, body: { message }, headers };
}
