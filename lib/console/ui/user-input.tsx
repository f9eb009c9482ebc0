import { type ComponentProps, type ReactNode, useId } from 'react';
import { useRights } from '../access/rights.js';
import { useRead } from '../api/queries.js';
import type { Page, SessionSummary } from '../api/types.js';
import { useSpace } from '../shell/space.js';
import { useUrlField } from './filters.js';

const SESSIONS_READ = 200;

/** The users of the space's latest sessions, the latest first. */
export function useRecentUsers(): string[] {
  const { space } = useSpace();
  const options = { enabled: useRights().oversee, staleTime: 60_000 };
  const { data } = useRead<Page<SessionSummary>>('/v1/sessions', { space, limit: SESSIONS_READ }, options);
  return [...new Set(data?.items.flatMap(({ user }) => user ?? []))];
}

/** Takes any id, and suggests recent ones. */
export function UserInput(input: ComponentProps<'input'>): ReactNode {
  const list = useId();
  const users = useRecentUsers();
  return (
    <>
      <input list={list} autoComplete="off" maxLength={200} {...input} />
      <datalist id={list}>
        {users.map((user) => (
          <option key={user} value={user} />
        ))}
      </datalist>
    </>
  );
}

/** A key that is tied to a user has no choice. */
export function UserFilter(): ReactNode {
  const { caller } = useRights();
  const bound = useUrlField('user');
  return caller.user === undefined && <UserInput type="search" aria-label="User" placeholder="User" {...bound} />;
}
