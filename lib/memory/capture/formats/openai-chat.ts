import { chatFormat } from './chat/format.js';

/** Its plain messages are those of every other chat format too, so it comes last and takes what they leave. */
export const openaiChat = chatFormat('openai-chat', () => true);
