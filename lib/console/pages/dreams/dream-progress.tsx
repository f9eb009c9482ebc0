import type { ReactNode } from 'react';
import { whole } from '../../../wording/amounts.js';
import { counted } from '../../../wording/phrases.js';
import type { Dream } from '../../api/types.js';

export function DreamProgress({ dream: { state, sessions } }: { readonly dream: Dream }): ReactNode {
  const done = sessions.read + sessions.skipped + sessions.failed;
  const all = done + sessions.pending;
  const isCounting = state === 'running' && all > 0;
  const waiting = state === 'queued' ? 'Waiting for its turn.' : 'Starting.';
  // Sessions are counted in steps, so the bar has no length until the first has ended.
  return (
    <div className="stack tight">
      <progress aria-label="Sessions read" max={all || 1} value={isCounting && done > 0 ? done : undefined} />
      <p className="muted small">
        {isCounting ? `${whole(done)} of ${counted(all, 'session')}.` : waiting} It goes on if you leave this page.
      </p>
    </div>
  );
}
