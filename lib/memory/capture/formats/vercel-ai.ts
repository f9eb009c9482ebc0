import type { Format } from './format.js';

export const vercelAi: Format = {
  name: 'vercel-ai',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
