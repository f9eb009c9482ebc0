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

/** A trigger's `error` is no further condition: it finds the note after a failure, whatever the call was. */
export function triggerSentence({ error, ...trigger }: NonNullable<ShownNote['trigger']>): string {
  const { tool } = trigger;
  const conditions = triggerWords(trigger).join(', and ');
  const before = conditions
    ? `Before a call of \`${tool}\` where ${conditions}.`
    : !error && `Before every call of \`${tool}\`.`;
  const after = error && `After \`${tool}\` fails, if ${triggerWords({ tool, error }).join()}.`;
  return [before, after].filter(Boolean).join(' ');
}
