import type { Format } from './format.js';

export const openaiChat: Format = {
  name: 'openai-chat',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
