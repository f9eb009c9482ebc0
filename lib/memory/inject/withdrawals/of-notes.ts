import { type Note, TRUST_ORDER } from '../../notes/note.js';
import { bearingOf } from './bearing.js';
import type { Withdrawal } from './withdrawal.js';

const SPEAKER = /^(?!(?:note|nb|important|warning|todo|update|reminder):)[^:.\n]{1,40}: /i;

/** A user takes back what they or their agent said. What a reviewer or an outcome established stands. */
export function canBeWithdrawn({ kind, trust }: Pick<Note, 'kind' | 'trust'>): boolean {
  const isTheirWord = trust !== 'tool' && TRUST_ORDER.indexOf(trust) <= TRUST_ORDER.indexOf('user');
  return isTheirWord && (kind === 'fact' || kind === 'preference');
}

/** Whether a note's text says what this speaker withdraws. A note of a named speaker's words opens with the name. */
export function noteStates(text: string, speaker: string | undefined, withdrawal: Withdrawal): boolean {
  const own = ownWords(text, speaker);
  return own !== undefined && bearingOf(own, 'note', withdrawal) === 'states';
}

function ownWords(text: string, speaker: string | undefined): string | undefined {
  if (speaker === undefined) return SPEAKER.test(text) ? undefined : text;
  if (text.startsWith(`${speaker}: `)) return text.slice(speaker.length + 2);
  return text.startsWith(`${speaker} `) ? `The user${text.slice(speaker.length)}` : undefined;
}

export function speakerOfNote(text: string): string | undefined {
  return SPEAKER.exec(text)?.[0].slice(0, -2);
}
