export type { MemoryOptions } from '../agents/options.js';
export type { InvocationContext } from './agent-memory.js';
export { memoryPlugin } from './plugin.js';
