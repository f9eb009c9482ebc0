import { anthropic } from './anthropic.js';
import { atif } from './atif.js';
import { bedrockConverse } from './bedrock-converse.js';
import { bedrockInvocationLog } from './bedrock-invocation-log.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import type { Format } from './format.js';
import { langchain } from './langchain.js';
import { langsmith } from './langsmith.js';
import { openaiChat } from './openai-chat.js';
import { openaiResponses } from './openai-responses.js';
import { otel } from './otel.js';
import { strands } from './strands.js';
import { vercelAi } from './vercel-ai.js';

/** Those with the most telling marks come first. */
export const FORMATS: readonly Format[] = [
  claudeCode,
  codex,
  atif,
  otel,
  bedrockInvocationLog,
  langsmith,
  langchain,
  strands,
  vercelAi,
  bedrockConverse,
  anthropic,
  openaiResponses,
  openaiChat,
];
