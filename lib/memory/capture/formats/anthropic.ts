import { chatFormat, hasAny, hasType } from './chat/format.js';
import { listIn, textIn } from './values.js';

export const anthropic = chatFormat(
  'anthropic',
  ({ bodies, blocks }) =>
    hasType(blocks, /^(?:(?:\w+_)?tool_(?:use|result)|(?:redacted_)?thinking)$/) ||
    hasType(bodies, /^(?:message|content_block)_(?:start|delta|stop)$/) ||
    hasAny(bodies, 'anthropic_version', 'stop_reason') ||
    hasAny(blocks, 'source', 'cache_control') ||
    bodies.some(
      (body) =>
        hasAny(listIn(body.tools), 'input_schema') ||
        ('max_tokens' in body && ('system' in body || textIn(body.model)?.startsWith('claude'))),
    ),
);
