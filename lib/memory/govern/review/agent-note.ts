import { gistOf } from '../../dream/likeness.js';
import { canonicalJson } from '../../json.js';
import type { Memory } from '../../memory.js';
import type { Note } from '../../notes/note.js';
import type { Scope } from '../../scope.js';
import { normalized } from '../../text.js';
import { areAlike } from './revoked-sources.js';

const REVOKED_LOOKED_AT = 500;

type Written = Pick<Note, 'text' | 'fix' | 'trigger'>;

/** Why an agent's note must wait for a person, if it must. Only notes that its scope may read are looked at. */
export async function whyAgentNoteWaits(memory: Memory, scope: Scope, note: Written): Promise<string | undefined> {
  const [{ mode }, revoked] = await Promise.all([
    memory.spaces.policy(scope),
    memory.notes.list({ ...scope, withTenant: true }, { statuses: ['revoked'] }, { limit: REVOKED_LOOKED_AT }),
  ]);
  const words = ` ${normalized(`${note.text} ${note.fix ?? ''}`)} `;
  const repeated = revoked.items.find(({ text, trigger }) => {
    if (trigger && canonicalJson([trigger]) === canonicalJson([note.trigger])) return true;
    const said = ` ${normalized(text)} `;
    return said === words || (gistOf(text).length > 1 && words.includes(said)) || areAlike(text, note.text);
  });
  if (repeated) return `it repeats ${repeated.id}, which was rejected or revoked`;
  return mode === 'review' ? "an agent wrote it, and the space's mode is `review`" : undefined;
}
