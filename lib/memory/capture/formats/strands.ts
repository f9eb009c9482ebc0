import type { Format } from './format.js';

export const strands: Format = {
  name: 'strands',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
