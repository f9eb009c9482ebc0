import type { Format } from './format.js';

export const claudeCode: Format = {
  name: 'claude-code',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
