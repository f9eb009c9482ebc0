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

export const TOKENS = { input: 100, output: 20, total: 120 };

interface WireCall {
  readonly id: string;
  readonly name: string;
  readonly arguments: string;
}

/** A model that calls tools, on loopback, for one test. It speaks Chat Completions, and streamed Responses. */
export async function agentModel(script: (prompt: Prompt) => Reply): Promise<{ url: string; prompts: Prompt[] }> {
  const prompts: Prompt[] = [];
  let callCount = 0;
  const server = await listen(async (request, response) => {
    const body = JSON.parse(await text(request));
    const messages = messagesOf(body);
    const prompt = { messages, last: messages.at(-1), text: messages.map((message) => message.text).join('\n') };
    prompts.push(prompt);
    const { status, text: said, calls = [] } = script(prompt);
    if (status) return send(response, openAiError(status));
    const wire = calls.map(({ tool, input, id = `call_${++callCount}` }) => ({
      id,
      name: tool,
      arguments: JSON.stringify(input),
    }));
    if (request.url === '/v1/responses') return stream(response, responseEvents(said, wire));
    complete(response, body.stream, said, wire);
  });
  onTestFinished(() => server.stop());
  return { url: `${server.url}/v1`, prompts };
}

function messagesOf({ messages, instructions, input }): ChatMessage[] {
  const items = messages ?? [{ role: 'system', content: instructions }, ...input];
  return items.map(({ type, output, role = type === 'function_call' ? 'assistant' : 'tool', content = output }) => {
    const text = Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? '');
    // Some providers' packages put a tool's error in an object.
    return { role, text: /^\{"error":".*"\}$/.test(text) ? JSON.parse(text).error : text };
  });
}

function complete(response: Response, streamed: boolean, content: string | undefined, calls: WireCall[]): void {
  const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: TOKENS.total };
  const tool_calls = calls.map(({ id, ...call }, index) => ({ index, id, type: 'function', function: call }));
  const message = { role: 'assistant', content, ...(calls.length > 0 && { tool_calls }) };
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
  if (streamed) {
    stream(response, [{ choices: [{ index: 0, delta: message, finish_reason }] }, { choices: [], usage }]);
  } else send(response, { status: 200, body: { choices: [{ index: 0, message, finish_reason }], usage } });
}

function responseEvents(delta: string | undefined, calls: WireCall[]): object[] {
  const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output, total_tokens: TOKENS.total };
  return [
    { type: 'response.created', response: { id: 'r' } },
    ...(delta ? [{ type: 'response.output_text.delta', delta }] : []),
    ...calls.flatMap(({ id, name, arguments: json }) => [
      { type: 'response.output_item.added', item: { type: 'function_call', id, call_id: id, name } },
      { type: 'response.function_call_arguments.done', item_id: id, arguments: json },
    ]),
    { type: 'response.completed', response: { usage } },
  ];
}

function stream(response: Response, events: object[]): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')}data: [DONE]\n\n`);
}
