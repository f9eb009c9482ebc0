import { chatFormat, hasAny, hasType } from './chat/format.js';
import { fieldsIn } from './values.js';

export const vercelAi = chatFormat(
  'vercel-ai',
  ({ bodies, messages, blocks }) =>
    hasType(blocks, /^tool-/) ||
    hasAny(messages, 'parts', 'toolInvocations') ||
    hasAny([...messages, ...blocks], 'providerOptions') ||
    hasAny(bodies, 'finishReason', 'steps') ||
    bodies.some(({ model }) => 'specificationVersion' in fieldsIn(model)),
);
