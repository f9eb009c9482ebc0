export { SomniError } from './error.js';
export type { Fetch, Logger, SomniOptions } from './options.js';
export type { CheckOptions, Session, SessionOptions } from './session.js';
export { Somni } from './somni.js';
export type * from './types/context.js';
export type * from './types/jobs.js';
export type * from './types/logs.js';
export type * from './types/notes.js';
export { renderWarnings } from './warnings.js';
