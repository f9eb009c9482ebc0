import type { Format } from './format.js';

export const codex: Format = {
  name: 'codex',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
