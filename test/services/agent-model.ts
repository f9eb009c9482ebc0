import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listen, type Response, send } from './listen.js';
import { openAiError } from './openai-chat.js';

export interface ChatMessage {
  readonly role: string;
  /** All of its text parts. */
  readonly text: string;
}

export interface Reply {
  readonly text?: string;
  readonly calls?: readonly { readonly tool: string; readonly input: unknown; readonly id?: string }[];
  /** Fails the request. */
  readonly status?: number;
}

export interface Prompt {
  readonly messages: readonly ChatMessage[];
  readonly last: ChatMessage;
  /** Everything that the model can read. */
  readonly text: string;
}

export const USAGE = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };

/** A model that calls tools, behind OpenAI's Chat Completions on loopback, streamed or not, for one test. */
export async function agentModel(script: (prompt: Prompt) => Reply): Promise<{ url: string; prompts: Prompt[] }> {
  const prompts: Prompt[] = [];
  let callCount = 0;
  const server = await listen(async (request, response) => {
    const body = JSON.parse(await text(request));
    const messages: ChatMessage[] = body.messages.map(({ role, content }) => ({
      role,
      text: Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? ''),
    }));
    const prompt = { messages, last: messages.at(-1), text: messages.map((message) => message.text).join('\n') };
    prompts.push(prompt);
    const reply = script(prompt);
    if (reply.status) return send(response, openAiError(reply.status));
    const calls = reply.calls?.map(({ tool, input, id = `call_${++callCount}` }, index) => ({
      index,
      id,
      type: 'function',
      function: { name: tool, arguments: JSON.stringify(input) },
    }));
    answer(response, body.stream, reply.text, calls);
  });
  onTestFinished(() => server.stop());
  return { url: `${server.url}/v1`, prompts };
}

function answer(response: Response, streamed: boolean, content?: string, calls?: object[]): void {
  const finish_reason = calls ? 'tool_calls' : 'stop';
  if (!streamed) {
    const message = { role: 'assistant', content: content ?? null, tool_calls: calls };
    send(response, { status: 200, body: { choices: [{ index: 0, message, finish_reason }], usage: USAGE } });
    return;
  }
  const deltas = [{ role: 'assistant', content }, ...(calls ?? []).map((call) => ({ tool_calls: [call] }))];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage: USAGE },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`);
}
