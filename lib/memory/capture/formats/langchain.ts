import { chatFormat, hasAny } from './chat/format.js';
import { langchainMessageIn } from './messages/langchain.js';

export const langchain = chatFormat(
  'langchain',
  ({ bodies, messages }) =>
    messages.some((message) => langchainMessageIn(message)) ||
    hasAny(messages, 'additional_kwargs', 'response_metadata') ||
    hasAny(bodies, 'configurable', 'channel_values'),
);
