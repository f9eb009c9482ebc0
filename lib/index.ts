export * from './client/index.js';
export { type EmbeddedOptions, openSomni } from './runtime/embedded.js';
