import { PortFault } from '../../memory/errors.js';
import type { Model, ModelReply, ModelRequest } from '../../memory/ports/model.js';
import { withDeadline } from './deadline.js';
import { MODEL_ATTEMPTS, type ModelOptions, SLOW_MODEL_CURE } from './model-options.js';
import { openAiClient } from './openai-client.js';
import { chatRequest, type Dialect, firstDialect, plainerDialect } from './openai-dialect.js';
import { complaintIn, isOverflow, openAiFault, UNPARSED_OUTPUT } from './openai-faults.js';
import { replyIn } from './openai-reply.js';
import type { OpenAiServer } from './openai-server.js';

export type OpenAiModelOptions = ModelOptions & OpenAiServer;

/** A chat model on OpenAI, or on a server that speaks its API, such as Ollama, llama.cpp or vLLM. */
export function createOpenAiModel(options: OpenAiModelOptions): Model {
  const { id, url, windowTokens, price, timeoutMs } = options;
  const name = `openai:${id}`;
  const client = openAiClient(options, { timeoutMs, attempts: MODEL_ATTEMPTS });
  // By answer, because a server may take one schema and refuse another.
  const accepted = new Map<string, Dialect>();

  async function ask(request: ModelRequest, dialect: Dialect, signal: AbortSignal): Promise<ModelReply> {
    let completion: unknown;
    try {
      completion = await client.chat.completions.create(chatRequest(id, request, dialect), { signal });
    } catch (error) {
      // This complaint quotes the model's output, in which any other could seem to stand.
      if (UNPARSED_OUTPUT.test(complaintIn(error))) return { flaw: 'malformed' };
      if (isOverflow(error)) return { flaw: 'too-long' };
      const plainer = plainerDialect(dialect, complaintIn(error));
      if (plainer) return ask(request, plainer, signal);
      throw openAiFault(error, { name, url, setting: 'SOMNI_MODEL' });
    }
    const reply = replyIn(completion, request.answer.name);
    if (!reply) throw new PortFault(`${name} gave no chat completion. Check that SOMNI_MODEL_URL ends in /v1.`, true);
    accepted.set(request.answer.name, dialect);
    return reply;
  }

  return {
    name,
    windowTokens,
    price,
    ask: (request, signal) =>
      withDeadline({ name, timeoutMs, cure: SLOW_MODEL_CURE, signal }, (within) =>
        ask(request, accepted.get(request.answer.name) ?? firstDialect(url), within),
      ),
  };
}
