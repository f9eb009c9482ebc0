import type { Format } from './format.js';

export const atif: Format = {
  name: 'atif',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
