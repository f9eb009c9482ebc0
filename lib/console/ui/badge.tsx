import type { ReactNode } from 'react';
import { capitalized } from './words.js';

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'accent';

/** The states of notes, sessions, dreams, reviews and effects. Any other is plain. */
const TONES: Readonly<Record<string, Tone>> = {
  verified: 'good',
  approved: 'good',
  helps: 'good',
  hypothesis: 'warn',
  unconfirmed: 'warn',
  quarantined: 'warn',
  conflict: 'warn',
  rolled_back: 'warn',
  disputed: 'bad',
  failed: 'bad',
  harms: 'bad',
  outdated: 'bad',
  queued: 'accent',
  running: 'accent',
  received: 'accent',
};

export function Badge({ tone = 'plain', children }: { readonly tone?: Tone; readonly children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function StateBadge({ state }: { readonly state: string }): ReactNode {
  return <Badge tone={TONES[state]}>{capitalized(state)}</Badge>;
}
