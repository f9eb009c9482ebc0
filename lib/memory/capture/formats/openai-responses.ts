import type { Format } from './format.js';

export const openaiResponses: Format = {
  name: 'openai-responses',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
