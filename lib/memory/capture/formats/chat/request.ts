import { isRecord } from '../../../json.js';
import { isMessage } from '../messages/index.js';
import { type Fields, fieldsIn, keywordIn, listIn, textIn } from '../values.js';
import { messagesOfPrompt } from './prompts.js';

const LISTS = ['messages', 'input', 'prompt', 'chat_history', 'history', 'conversation', 'items'];
const PROMPTS = ['prompt', 'input', 'inputText', 'message'];
const SYSTEM = ['system', 'instructions', 'system_prompt', 'systemPrompt', 'preamble'];
/** Where LangGraph's snapshots and checkpoints, and Strands' snapshots, keep their state. */
const STATES = ['values', 'channel_values', 'data', 'state'];

/**
 * The messages of a request, a conversation or an agent's state, its system prompt first.
 * A lone text counts as a prompt only where `isModelCall`, or the body itself, shows that a model was sent it.
 */
export function requestIn(value: unknown, isModelCall = false): unknown[] | undefined {
  if (typeof value === 'string') return isModelCall ? messagesOfPrompt(value) : undefined;
  if (Array.isArray(value)) return messagesIn(value);
  const outer = fieldsIn(value);
  const states = [outer, ...STATES.map((field) => outer[field]), fieldsIn(outer.checkpoint).channel_values];
  for (const state of states.filter(isRecord)) {
    const messages = turnsIn(state, isModelCall && state === outer);
    if (!messages) continue;
    const system = SYSTEM.map((field) => state[field]).find(Boolean);
    return [...(messagesIn([system].flat()) ?? (system ? [{ role: 'system', content: system }] : [])), ...messages];
  }
  return undefined;
}

/** LangChain hands a model a batch of one conversation. */
export function messagesIn(value: unknown): unknown[] | undefined {
  const list = listIn(value);
  if (list.some(isMessage)) return list;
  return list.length === 1 && listIn(list[0]).some(isMessage) ? listIn(list[0]) : undefined;
}

function turnsIn(body: Fields, isModelCall: boolean): unknown[] | undefined {
  if (/embed|moderation|rerank/.test(keywordIn(body.model) ?? '')) return undefined;
  const lists = LISTS.map((field) => (field === 'chat_history' ? listIn(body[field]).map(fromCohere) : body[field]));
  const [listed] = lists.flatMap((list) => [messagesIn(list)].filter(Boolean));
  // LangGraph takes one message, or a text, in place of a list.
  const lone = isMessage(body.messages) || textIn(body.messages) ? [body.messages] : undefined;
  const isAsked = isModelCall || ['model', 'modelId', ...SYSTEM].some((field) => body[field]) || 'completion' in body;
  const prompt = PROMPTS.map((field) => textIn(body[field])).find(Boolean);
  if (listed && body.chat_history && prompt) return [...listed, { role: 'user', content: prompt }];
  return listed ?? lone ?? (prompt && isAsked ? messagesOfPrompt(prompt) : undefined);
}

function fromCohere(turn: unknown): unknown {
  const { role, message } = fieldsIn(turn);
  if (typeof message !== 'string') return turn;
  return { role: keywordIn(role) === 'chatbot' ? 'assistant' : role, content: message };
}
