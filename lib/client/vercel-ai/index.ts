export type { MemoryOptions } from '../agents/options.js';
export { BlockedCallError } from './guarded-tools.js';
export { type CallContext, type WithMemoryOptions, withMemory } from './with-memory.js';
