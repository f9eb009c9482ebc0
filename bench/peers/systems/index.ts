import type { System } from '../system.js';
import { baseline } from './baseline.js';
import { hindsight } from './hindsight.js';
import { langgraph, langgraphOnPgvector } from './langgraph.js';
import { mem0, mem0OnPgvector } from './mem0.js';
import { somni } from './somni.js';

/** In the order of the table's rows. */
export const SYSTEMS: readonly System[] = [
  somni,
  mem0,
  mem0OnPgvector,
  hindsight,
  langgraph,
  langgraphOnPgvector,
  baseline,
];
