import type { Format } from './format.js';

export const bedrockConverse: Format = {
  name: 'bedrock-converse',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
