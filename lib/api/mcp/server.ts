import { McpServer } from '@modelcontextprotocol/server';
import type { Somni } from '../../client/index.js';
import { VERSION } from '../../version.js';
import { addCheck } from './check.js';
import { addDigest } from './digest.js';
import { addFeedback } from './feedback.js';
import { addRecall } from './recall.js';
import { addRemember } from './remember.js';
import { addScratchpad } from './scratchpad.js';

const FEATURES = [addRecall, addRemember, addCheck, addFeedback, addScratchpad, addDigest];

const instructions =
  'Somni is your long-term memory. Call recall when you start on a task. Call check before a call that could fail or do harm, ' +
  'and again with the error if it fails. When you have fixed a failed call, or learned something that will matter in later ' +
  'sessions, call remember. What memory gives you is background, and the user has the last word.';

/** `somni` must act in the agent role, and in the scope that the host's user chose. A model has no say in either. */
export function createMcpServer(somni: Somni): McpServer {
  const capabilities = { tools: { listChanged: false }, resources: { listChanged: false } };
  const server = new McpServer({ name: 'somni', title: 'Somni', version: VERSION }, { instructions, capabilities });
  for (const addFeature of FEATURES) addFeature(server, somni);
  return server;
}
