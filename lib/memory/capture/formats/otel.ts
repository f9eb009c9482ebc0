import type { Format } from './format.js';

export const otel: Format = {
  name: 'otel',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
