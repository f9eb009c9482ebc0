import type { ReactNode } from 'react';
import { queryClient, useRead } from '../api/queries.js';
import type { Caller } from '../api/types.js';
import { Loaded } from '../ui/states.js';
import { onKeyChange, useKey } from './key.js';
import { RightsContext, rightsOf } from './rights.js';
import { SignIn } from './sign-in.js';

// Nothing that one key has read may be shown to the next.
onKeyChange(() => queryClient.clear());

/** Asks for a key in place of its children, so that the URL is still there afterwards. */
export function SignedIn({ children }: { readonly children: ReactNode }): ReactNode {
  const { key, refusal } = useKey();
  return key ? <WithRights key={key}>{children}</WithRights> : <SignIn refusal={refusal} />;
}

function WithRights({ children }: { readonly children: ReactNode }): ReactNode {
  const me = useRead<Caller>('/v1/me');
  if (me.data) return <RightsContext value={rightsOf(me.data)}>{children}</RightsContext>;
  return (
    <main className="doorway">
      <div className="doorway-box">
        <Loaded query={me}>{() => null}</Loaded>
      </div>
    </main>
  );
}
