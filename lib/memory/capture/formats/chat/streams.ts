import { isRecord } from '../../../json.js';
import { type Fields, fieldsIn, listIn, textIn } from '../values.js';

const ANTHROPIC_EVENT = /^(?:message_(?:start|delta|stop)|content_block_(?:start|delta|stop))$/;
const CONVERSE_EVENTS = ['messageStart', 'contentBlockStart', 'contentBlockDelta', 'contentBlockStop', 'messageStop'];
const TEXT_FIELDS = ['completion', 'generation', 'outputText'];

const isAnthropic = (chunk: Fields): boolean => ANTHROPIC_EVENT.test(textIn(chunk.type) ?? '');
const isConverse = (chunk: Fields): boolean => CONVERSE_EVENTS.some((event) => isRecord(chunk[event]));
const isResponses = (chunk: Fields): boolean => /^response\.[a-z_.]+$/.test(textIn(chunk.type) ?? '');
const isCompletion = (chunk: Fields): boolean =>
  chunk.object === 'chat.completion.chunk' || isRecord(fieldsIn(listIn(chunk.choices)[0]).delta);

/** One event of a streamed response. */
export function isChunk(value: unknown): boolean {
  return isRecord(value) && [isAnthropic, isConverse, isResponses, isCompletion].some((shows) => shows(value));
}

/** Events that mean something only among others. */
export function isChunkFiller(value: unknown): boolean {
  const { type, metadata } = fieldsIn(value);
  return type === 'ping' || (isRecord(fieldsIn(metadata).usage) && Object.keys(fieldsIn(value)).length === 1);
}

export function beginsStream(value: unknown, previous: unknown): boolean {
  const chunk = fieldsIn(value);
  if (isCompletion(chunk)) return Boolean(chunk.id && fieldsIn(previous).id) && chunk.id !== fieldsIn(previous).id;
  return chunk.type === 'message_start' || chunk.type === 'response.created' || 'messageStart' in chunk;
}

/** The response that the same call would have given without streaming. */
export function assembled(stream: readonly unknown[]): Fields {
  const chunks = stream.map(fieldsIn);
  if (chunks.some(isAnthropic)) return anthropicMessage(chunks);
  if (chunks.some(isConverse)) return converseOutput(chunks);
  if (chunks.some(isResponses)) return responsesResponse(chunks);
  if (chunks.some(isCompletion)) return chatCompletion(chunks);
  const pieces = chunks.map((chunk) => {
    const { text, message } = fieldsIn(listIn(chunk.outputs ?? chunk.choices)[0]);
    return [...TEXT_FIELDS.map((field) => chunk[field]), text, fieldsIn(message).content, chunk.text].find(textIn);
  });
  return { completion: pieces.join('') };
}

function append(block: Fields, field: string, piece: unknown): void {
  if (typeof piece === 'string') block[field] = (textIn(block[field]) ?? '') + piece;
}

function entryOf(entries: Map<unknown, Fields>, index: unknown): Fields {
  const entry = entries.get(index) ?? {};
  entries.set(index, entry);
  return entry;
}

function anthropicMessage(chunks: readonly Fields[]): Fields {
  const blocks = new Map<unknown, Fields>();
  const start = fieldsIn(chunks.find(({ type }) => type === 'message_start')?.message);
  for (const { type, index, content_block, delta } of chunks) {
    if (type === 'content_block_start') blocks.set(index, { ...fieldsIn(content_block) });
    if (type !== 'content_block_delta') continue;
    const [block, piece] = [entryOf(blocks, index), fieldsIn(delta)];
    for (const field of ['text', 'thinking', 'content']) append(block, field, piece[field]);
    if (piece.partial_json) append(block, 'input', piece.partial_json);
    if (piece.citation) block.citations = [piece.citation];
  }
  const counts = [start, ...chunks].flatMap(({ usage }) => Object.entries(fieldsIn(usage)));
  const usage = Object.fromEntries(counts.filter(([, count]) => count !== null));
  return { ...start, type: 'message', content: [...blocks.values()], usage };
}

function converseOutput(chunks: readonly Fields[]): Fields {
  const blocks = new Map<unknown, Fields>();
  for (const chunk of chunks) {
    const { contentBlockIndex, start, delta } = fieldsIn(chunk.contentBlockStart ?? chunk.contentBlockDelta);
    for (const [kind, piece] of Object.entries(fieldsIn(start ?? delta))) {
      // Amazon Nova numbers each piece of a text as a block of its own.
      addPiece(entryOf(blocks, kind === 'text' ? 'text' : `${kind} ${contentBlockIndex}`), kind, piece);
    }
  }
  const { usage, metrics } = fieldsIn(chunks.findLast(({ metadata }) => metadata)?.metadata);
  const content = [...blocks.values()].filter((block) => Object.keys(block).length > 0);
  return { output: { message: { role: 'assistant', content } }, usage, metrics };
}

function addPiece(block: Fields, kind: string, piece: unknown): void {
  if (kind === 'text') return void append(block, 'text', piece);
  if (!['toolUse', 'toolResult', 'reasoningContent', 'image'].includes(kind)) return;
  const { input, text, ...rest } = fieldsIn(piece);
  const inner: Fields = { ...fieldsIn(block[kind]), ...rest };
  append(inner, 'input', input);
  append(inner, 'text', text);
  if (Array.isArray(piece)) inner.content = [...listIn(inner.content), ...piece];
  block[kind] = inner;
}

/** The last event holds the whole response. A stream that broke off has its finished items. */
function responsesResponse(chunks: readonly Fields[]): Fields {
  const response = fieldsIn(chunks.findLast((chunk) => chunk.response)?.response);
  const finished = chunks.filter(({ type }) => type === 'response.output_item.done').map(({ item }) => item);
  return { ...response, object: 'response', output: listIn(response.output).length > 0 ? response.output : finished };
}

function chatCompletion(chunks: readonly Fields[]): Fields {
  const message: Fields = {};
  const calls = new Map<unknown, Fields>();
  const choices = chunks.flatMap((chunk) => listIn(chunk.choices).map(fieldsIn));
  for (const delta of choices.filter(({ index }) => !index).map((choice) => fieldsIn(choice.delta))) {
    for (const field of ['content', 'refusal', 'reasoning_content', 'reasoning']) append(message, field, delta[field]);
    const pieces = delta.function_call ? [{ function: delta.function_call }] : listIn(delta.tool_calls).map(fieldsIn);
    for (const piece of pieces as Fields[]) {
      const [call, asked] = [entryOf(calls, piece.index ?? piece.id), fieldsIn(piece.function)];
      call.id ||= piece.id;
      call.name ||= asked.name;
      append(call, 'arguments', asked.arguments);
    }
  }
  const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
  const head = chunks.find((chunk) => chunk.id);
  return {
    ...head,
    object: 'chat.completion',
    choices: [{ message: { ...message, tool_calls: [...calls.values()] } }],
    usage,
  };
}
