import type { Format } from './format.js';

export const langchain: Format = {
  name: 'langchain',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
