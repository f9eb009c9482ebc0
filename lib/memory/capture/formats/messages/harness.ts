import type { Reading } from './reading.js';

const TAGS = ['system-reminder', 'system_reminder', 'environment_context', 'environment_details', 'user_instructions'];
const TAG = new RegExp(`<(/?)(${TAGS.join('|')})>`, 'g');
/** How the summarising memories of Strands and LangChain begin what replaces older turns. */
const SUMMARY = /^\s*(?:## Conversation Summary\b|Here is a summary of the conversation to date:)/;

/** Somni learns preferences from a user's words, so what a harness put in their turn goes to `system`. */
export function sayAsUser(text: string, reading: Reading): void {
  if (SUMMARY.test(text)) return void reading.say('system', text);
  let position = 0;
  let opening: { name?: string; index: number } | undefined;
  for (const { 0: tag, 1: slash, 2: name, index } of text.matchAll(TAG)) {
    if (!slash) opening ??= { name, index };
    else if (opening && opening.name === name) {
      reading.say('user', text.slice(position, opening.index).trim());
      position = index + tag.length;
      reading.say('system', text.slice(opening.index, position));
      opening = undefined;
    }
  }
  reading.say('user', position > 0 ? text.slice(position).trim() : text);
}
