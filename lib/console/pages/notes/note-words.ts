import { triggerWords } from '../../../memory/notes/trigger-words.js';
import type { NoteStatus, ShownNote } from '../../api/types.js';

export const TRUST_WORDS: Record<ShownNote['trust'], string> = {
  reviewer: 'a reviewer',
  outcome: 'an outcome',
  user: 'a user’s word',
  tool: 'tool output',
  assistant: 'the agent’s word',
};

export function isInUse({ status }: { readonly status: NoteStatus }): boolean {
  return status === 'hypothesis' || status === 'verified';
}

export function audienceOf({ user, visibility }: Pick<ShownNote, 'user' | 'visibility'>): string {
  if (user !== undefined) return `user ${user}`;
  return visibility === 'tenant' ? 'every space' : 'whole space';
}

export function triggerSentence(trigger: NonNullable<ShownNote['trigger']>): string {
  const conditions = triggerWords(trigger).join(', and ');
  return conditions ? `Of a call of \`${trigger.tool}\` where ${conditions}.` : `Of every call of \`${trigger.tool}\`.`;
}
