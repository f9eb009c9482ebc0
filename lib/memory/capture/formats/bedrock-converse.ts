import { chatFormat, hasAny, type Sample } from './chat/format.js';

const KEYS = ['text', 'toolUse', 'toolResult', 'reasoningContent', 'image', 'document', 'guardContent'];

/** Converse names a block by its one key, where the other formats give it a `type`. */
export function hasConverseBlocks({ blocks }: Sample): boolean {
  return hasAny(
    blocks.filter((block) => !('type' in block)),
    ...KEYS,
  );
}

export const bedrockConverse = chatFormat(
  'bedrock-converse',
  (sample) => hasConverseBlocks(sample) || hasAny(sample.bodies, 'messageStart', 'contentBlockDelta'),
);
