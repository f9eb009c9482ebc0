import { chatFormat, hasAny, hasType } from './chat/format.js';

export const openaiResponses = chatFormat(
  'openai-responses',
  ({ bodies, messages, blocks }) =>
    bodies.some(
      (body) => body.object === 'response' || ('model' in body && 'input' in body && !('messages' in body)),
    ) ||
    hasAny(bodies, 'previous_response_id') ||
    hasType(bodies, /^response\./) ||
    hasType(messages, /^(?:message|reasoning|mcp_\w+|\w+_call(?:_output)?)$/) ||
    hasType(blocks, /^(?:input_(?:text|image|file)|output_text)$/),
);
