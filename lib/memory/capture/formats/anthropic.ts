import type { Format } from './format.js';

export const anthropic: Format = {
  name: 'anthropic',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
