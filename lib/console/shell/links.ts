import { useSearchParams } from 'react-router';
import { useRights } from '../access/rights.js';
import { useSpace } from './space.js';
import { lastSearchOf } from './trail.js';

type Query = Record<string, string | undefined>;

export interface EventRef {
  readonly session: string;
  readonly user?: string;
  readonly event?: string;
}

export interface Links {
  /** Any page, in the present space. */
  to(path: string, query?: Query): string;
  /** A list, with the filters that it last had in this space. */
  back(path: string, query?: Query): string;
  note(id: string): string;
  dream(id: string): string;
  session(ref: EventRef): string;
}

export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export function useLinks(): Links {
  const { space } = useSpace();
  const { review } = useRights();
  const [params] = useSearchParams();
  const to: Links['to'] = (path, query) => withQuery(path, { space, ...query });
  // An agent's key reads a user's note only by naming the user.
  const user = review ? undefined : (params.get('user') ?? undefined);
  return {
    to,
    back: (path, query) => {
      const search = lastSearchOf(path, space);
      return search ? path + search : to(path, query);
    },
    note: (id) => to(`/notes/${encodeURIComponent(id)}`, { user }),
    dream: (id) => to(`/dreams/${encodeURIComponent(id)}`),
    // A session's id can be any text, which a path could not hold.
    session: ({ session, user, event }) => to('/sessions/view', { user, session, event }),
  };
}
