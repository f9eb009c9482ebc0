import type { Format } from './format.js';

export const langsmith: Format = {
  name: 'langsmith',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
