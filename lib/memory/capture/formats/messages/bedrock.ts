import { fieldsIn, keywordIn, listIn, textIn } from '../values.js';
import { outputText } from './content.js';
import type { BlockReader } from './reading.js';

/** What Strands tells the model when a hook or a person stopped a call and gave no reason. */
const CANCELLED = /^tool cancelled by (?:user|hook)$/i;

const readReasoning: BlockReader = (block, reading) => {
  const text = textIn(fieldsIn(block.reasoningText).text ?? block.text);
  if (text) reading.say('plan', text);
  else reading.leaveOut('hidden reasoning block');
};

const readCitedText: BlockReader = (block, reading, voice) =>
  reading.say(voice, outputText(block.content, reading.leaveOut), '');

/** Bedrock Converse and Strands name a block by its one key. Each reader here gets what is under that key. */
export const BEDROCK_BLOCKS: Record<string, BlockReader> = {
  toolUse: (use, reading) => void reading.call(use.toolUseId, use.name, use.input),
  toolResult: (result, reading) => {
    const text = outputText(result.content, reading.leaveOut);
    const status = keywordIn(result.status);
    const error = status === undefined ? undefined : status === 'error';
    reading.result({ call: result.toolUseId, text, error, blocked: error && CANCELLED.test(text) });
  },
  reasoningContent: readReasoning,
  reasoning: readReasoning,
  citationsContent: readCitedText,
  citations: readCitedText,
  guardContent: (guarded, reading, voice) => {
    if (guarded.image) reading.leaveOut('image');
    const { text, qualifiers } = fieldsIn(guarded.text);
    reading.say(listIn(qualifiers).includes('grounding_source') ? 'state' : voice, text);
  },
  searchResult: (found, reading) => reading.say('state', outputText(found.content, reading.leaveOut)),
  toolAddition: (_block, reading) => reading.leaveOut('tool list'),
  toolRemoval: (_block, reading) => reading.leaveOut('tool list'),
  cachePoint: () => undefined,
};

/** The classes of Strands for TypeScript, where they were copied and not turned into JSON. */
export const STRANDS_BLOCKS: Record<string, BlockReader> = Object.fromEntries(
  Object.entries(BEDROCK_BLOCKS).map(([key, reader]) => [`${key.toLowerCase()}block`, reader]),
);
