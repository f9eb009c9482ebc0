import type { Format } from './format.js';

export const bedrockInvocationLog: Format = {
  name: 'bedrock-invocation-log',
  recognises: () => false,
  open: () => ({ read: () => undefined, end: () => undefined }),
};
