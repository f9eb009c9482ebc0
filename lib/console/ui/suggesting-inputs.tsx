import { type ComponentProps, type ReactNode, useId } from 'react';
import { useRights } from '../access/rights.js';
import { useRead } from '../api/queries.js';
import type { Page, SessionSummary } from '../api/types.js';
import { useSpace } from '../shell/space.js';
import { useUrlField } from './filters.js';

const SESSIONS_READ = 200;

/** Takes any id, and suggests those of the space's latest sessions. */
function SuggestingInput({
  idsOf,
  ...input
}: ComponentProps<'input'> & { idsOf(session: SessionSummary): string | string[] }): ReactNode {
  const list = useId();
  const { space } = useSpace();
  const options = { enabled: useRights().review, staleTime: 60_000 };
  const { data } = useRead<Page<SessionSummary>>('/v1/sessions', { space, limit: SESSIONS_READ }, options);
  return (
    <>
      <input list={list} autoComplete="off" autoCapitalize="off" maxLength={200} {...input} />
      <datalist id={list}>
        {[...new Set(data?.items.flatMap(idsOf))].map((id) => (
          <option key={id} value={id} />
        ))}
      </datalist>
    </>
  );
}

export function UserInput(input: ComponentProps<'input'>): ReactNode {
  return <SuggestingInput idsOf={({ user }) => user ?? []} {...input} />;
}

export function ToolInput(input: ComponentProps<'input'>): ReactNode {
  return <SuggestingInput className="mono" idsOf={({ tools }) => tools} {...input} />;
}

/** A key that is tied to a user has no choice. */
export function UserFilter(): ReactNode {
  const { caller } = useRights();
  const bound = useUrlField('user');
  return caller.user === undefined && <UserInput type="search" aria-label="User" placeholder="User" {...bound} />;
}
