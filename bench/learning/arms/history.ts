import { describeSession } from '../prompt.js';
import type { Arm } from './arm.js';

/** Dropping one session at a time would change the start of every prompt, and so defeat a prompt cache. */
const SESSIONS_DROPPED_TOGETHER = 8;
/** Few, because SQL and numbers split into many tokens. */
const BYTES_PER_TOKEN = 2.5;
const TOKENS_FOR_PRESENT_SESSION = 800;

/** Every earlier session in full, without the oldest once the model's window is full. */
export function fullHistory(windowTokens: number, instructions: string): Arm {
  const room = (windowTokens - TOKENS_FOR_PRESENT_SESSION) * BYTES_PER_TOKEN - Buffer.byteLength(instructions);
  return {
    name: 'history',
    settings: {},
    async recall(_session, earlier) {
      for (let dropped = 0; dropped < earlier.length; dropped += SESSIONS_DROPPED_TOGETHER) {
        const context = ['Earlier sessions:', ...earlier.slice(dropped).map(describeSession)].join('\n\n');
        if (Buffer.byteLength(context) <= room) return { context, dropped };
      }
      return { context: '', dropped: earlier.length };
    },
  };
}
