import type { ReactNode } from 'react';
import { useRights } from '../access/rights.js';
import { Page } from '../ui/page.js';
import { Empty, Notice, problemWords } from '../ui/states.js';
import { MOST_SPACES, useSpace, useSpaces } from './space.js';

/** Without this, a space that is mistyped, closed to the key or not counted would pass for an empty one. */
export function SpaceNotice(): ReactNode {
  const { space, pending } = useSpace();
  const { data = [], error } = useSpaces();
  if (useRights().caller.spaces?.includes(space) === false) {
    return (
      <Page title="Another space">
        <Empty title="This key is tied to other spaces">Choose one of them, or sign in with another key.</Empty>
      </Page>
    );
  }
  const isUnknown = pending === undefined && data.length > 0 && data.length < MOST_SPACES;
  if (!error && !isUnknown) return null;
  return (
    <div className="page above">
      <Notice tone="warn">
        {error
          ? `The list of spaces and what waits in them is not up to date. ${problemWords(error)}`
          : `The space “${space}” holds no session or note. Check its name, or choose another.`}
      </Notice>
    </div>
  );
}
